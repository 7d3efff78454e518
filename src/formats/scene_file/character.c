/* A scene's character: another file, with the rig that it had, or inline. */
#include "formats/scene_file/character.h"

#include "author/edit/morph_targets.h"
#include "author/edit/rig_change.h"
#include "formats/scene_file/read.h"
#include "formats/scene_file/write.h"
#include "platform/file.h"
#include "runtime/math/quat.h"
#include "runtime/math/transform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static uint32_t read_color(pf_json json)
{
    const char *text = pf_json_string(json, "#b8b8b8");
    if (text[0] == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6)
        return (uint32_t)strtoul(text + 1, NULL, 16);
    pf_json_fail(&json, PF_INVALID, "expected a colour such as \"#c08040\"");
    return 0;
}

static void read_shape(pf_scene_reader *reader, pf_json json, int joint, pf_character *character)
{
    pf_shape shape = {.joint = joint, .place = PF_TRANSFORM_IDENTITY};
    shape.kind = (pf_shape_kind)pf_json_choice(pf_json_need(&json, "shape"), pf_shape_names,
                                               PF_SHAPE_KIND_COUNT, 0);
    pf_read_transform(&json, "size", &shape.place);
    shape.color = read_color(pf_json_get(&json, "color"));
    shape.roughness = pf_clamp(pf_json_float(pf_json_get(&json, "roughness"), 1), 0, 1);
    shape.metallic = pf_clamp(pf_json_float(pf_json_get(&json, "metallic"), 0), 0, 1);
    shape.glow = pf_clamp(pf_json_float(pf_json_get(&json, "glow"), 0), 0, 100);
    pf_read_drop_unknown(reader, &json,
                         "shape translation rotation size color roughness metallic glow");
    if (!(shape.place.scale.x > 0 && shape.place.scale.y > 0 && shape.place.scale.z > 0))
        pf_json_fail(&json, PF_INVALID, "each side of its size must be above 0");
    character->shapes[character->shape_count++] = shape;
}

static void read_target_names(pf_json json, pf_arena *owner, pf_joint *joint)
{
    int count = pf_json_count(&json);
    if (count == 0)
        return;
    if (joint->rest_weights && joint->weight_count != count)
        pf_json_fail(&json, PF_INVALID, "expected %d names, one for each weight",
                     joint->weight_count);
    const char **names = pf_read_allocated(&json, PF_NEW(owner, const char *, count));
    for (int i = 0; names && i < pf_json_count(&json); i++)
        names[i] = pf_read_allocated(
            &json, pf_arena_text(owner, pf_json_string(pf_json_at(&json, i), "")));
    joint->weight_names = names;
    joint->weight_count = count;
}

static pf_joint read_joint(pf_scene_reader *reader, pf_json json, pf_character *character)
{
    pf_joint joint = {.parent = -1, .source_index = json.index, .rest = PF_TRANSFORM_IDENTITY};
    joint.name = pf_read_allocated(
        &json, pf_arena_text(character->arena, pf_json_string(pf_json_need(&json, "name"), "")));
    pf_read_transform(&json, "scale", &joint.rest);
    joint.rest_weights =
        pf_read_float_list(character->arena, pf_json_get(&json, "weights"), &joint.weight_count);
    read_target_names(pf_json_get(&json, "targets"), character->arena, &joint);
    pf_read_drop_unknown(reader, &json,
                         "name parent translation rotation scale weights targets shapes");
    return joint;
}

static void find_parents(const pf_json *json, pf_skeleton *listed)
{
    for (int i = 0; i < pf_json_count(json); i++) {
        pf_json joint = pf_json_at(json, i), parent = pf_json_get(&joint, "parent");
        const char *name = pf_json_string(parent, NULL);
        listed->joints[i].parent = name ? pf_skeleton_find(listed, name) : -1;
        if (name && listed->joints[i].parent < 0)
            pf_json_fail(&parent, PF_INVALID, "there is no joint \"%s\"", name);
    }
}

/* Keeps the file's order, except that a parent listed late moves up before its child. */
static void order_parents_first(const pf_json *json, const pf_skeleton *listed, int *place,
                                int *chain, pf_skeleton *ordered)
{
    enum {
        UNPLACED = -1,
        WAITING = -2
    };
    for (int i = 0; i < listed->joint_count; i++)
        place[i] = UNPLACED;
    for (int i = 0; i < listed->joint_count; i++) {
        int length = 0, joint = i;
        for (; joint >= 0 && place[joint] == UNPLACED; joint = listed->joints[joint].parent) {
            place[joint] = WAITING;
            chain[length++] = joint;
        }
        if (joint >= 0 && place[joint] == WAITING) {
            pf_json item = pf_json_at(json, joint);
            pf_json_fail(&item, PF_INVALID, "\"%s\" is its own ancestor: the parents form a cycle",
                         listed->joints[joint].name);
            return;
        }
        while (length > 0) {
            pf_joint next = listed->joints[chain[--length]];
            next.parent = next.parent < 0 ? -1 : place[next.parent];
            place[next.source_index] = ordered->joint_count;
            ordered->joints[ordered->joint_count++] = next;
        }
    }
}

static void read_shapes(pf_scene_reader *reader, const pf_json *json, pf_character *character)
{
    int count = 0;
    for (int joint = 0; joint < pf_json_count(json); joint++) {
        pf_json item = pf_json_at(json, joint), shapes = pf_json_get(&item, "shapes");
        count += pf_json_size(&shapes);
    }
    character->shapes = pf_read_allocated(json, PF_NEW(character->arena, pf_shape, count));
    for (int joint = 0; character->shapes && joint < character->skeleton.joint_count; joint++) {
        pf_json item = pf_json_at(json, character->skeleton.joints[joint].source_index);
        pf_json shapes = pf_json_get(&item, "shapes");
        for (int i = 0; i < pf_json_count(&shapes); i++)
            read_shape(reader, pf_json_at(&shapes, i), joint, character);
    }
}

static void read_joints(pf_scene_reader *reader, pf_json json, pf_character *character)
{
    int count = pf_json_count(&json);
    if (count > PF_MAX_JOINTS) {
        pf_json_fail(&json, PF_LIMIT, "%d joints is past the limit of 16,384", count);
        return;
    }
    pf_skeleton listed = {.joint_count = count, .joints = PF_NEW(reader->scratch, pf_joint, count)};
    int *numbers = PF_NEW(reader->scratch, int, 2 * count);
    character->skeleton.joints = PF_NEW(character->arena, pf_joint, count);
    if (!listed.joints || !numbers || !character->skeleton.joints) {
        pf_json_fail_memory(&json);
        return;
    }
    for (int i = 0; i < pf_json_count(&json); i++)
        listed.joints[i] = read_joint(reader, pf_json_at(&json, i), character);
    if (!pf_json_ok(&json) ||
        !pf_json_check(&json, pf_skeleton_finish(&listed, character->arena, json.document->error)))
        return;
    find_parents(&json, &listed);
    if (pf_json_ok(&json))
        order_parents_first(&json, &listed, numbers, numbers + count, &character->skeleton);
    read_shapes(reader, &json, character);
}

static void read_clip_marks(pf_json json, pf_rig *rig)
{
    for (pf_json clip = pf_json_first(&json); clip.key; clip = pf_json_next(&clip))
        if (!pf_rig_add_clip(rig, clip.key, (uint32_t)strtoul(pf_json_string(clip, ""), NULL, 16)))
            pf_json_fail_memory(&clip);
}

static void read_saved_rig(pf_scene_reader *reader, const pf_json *json, pf_rig *rig)
{
    pf_character *body = &rig->body;
    body->unit = pf_read_positive(pf_json_get(json, "unit"));
    float xyzw[4];
    pf_json upright = pf_json_get(json, "to_y_up");
    if (pf_json_floats(upright, 4, xyzw) && pf_read_normalize(&upright, xyzw))
        body->to_y_up = pf_quat_load(xyzw);
    read_joints(reader, pf_json_need(json, "joints"), body);
    read_clip_marks(pf_json_get(json, "clips"), rig);
    pf_read_drop_unknown(reader, json, "unit to_y_up joints clips");
    if (pf_json_ok(json))
        pf_json_check(json,
                      pf_skeleton_finish(&body->skeleton, body->arena, json->document->error));
}

void pf_read_rig(pf_scene_reader *reader, pf_json json)
{
    pf_scene *scene = reader->scene;
    pf_rig *rig =
        json.value && scene->character_path ? pf_read_allocated(&json, pf_rig_create()) : NULL;
    if (rig)
        read_saved_rig(reader, &json, rig);
    if (pf_json_ok(&json) && !pf_scene_stand_character(scene))
        pf_json_fail_memory(&json);
    if (pf_json_ok(&json))
        pf_json_check(&json, pf_scene_follow_rig(scene, rig, &reader->source->options->reporter,
                                                 json.document->error));
    pf_shared_release(rig);
}

enum {
    DEEPEST_NESTING = 4
};

static void finish_inline(pf_scene_reader *reader, const pf_json *json, pf_character *character)
{
    if (pf_json_ok(json) &&
        pf_json_check(json, pf_character_finish(character, json->document->error)))
        reader->scene->character = character;
}

static void read_inline(pf_scene_reader *reader, const pf_json *json)
{
    pf_character *character = pf_character_create();
    if (!pf_read_adopt(reader, json, character))
        return;
    character->unit = pf_read_positive(pf_json_get(json, "unit"));
    pf_json polyline = pf_json_get(json, "polyline");
    if (polyline.value)
        pf_read_polyline(reader, polyline, character);
    else
        read_joints(reader, pf_json_need(json, "joints"), character);
    pf_read_drop_unknown(reader, json, polyline.value ? "unit polyline" : "unit joints");
    finish_inline(reader, json, character);
}

static bool take_over(pf_scene *scene, const pf_scene *loaded, bool with_clips)
{
    bool whole = pf_scene_set_character(scene, loaded->character);
    for (int i = 0; whole && with_clips && i < loaded->clip_count; i++)
        whole = pf_scene_append_clip(scene, loaded->clips[i].name, loaded->clips[i].clip,
                                     PF_CLIP_CHARACTER) != NULL;
    return whole;
}

static void load_file(pf_scene_reader *reader, const pf_json *json, bool with_clips)
{
    const pf_load_options *outer = reader->source->options;
    pf_load_options options = {
        .text_is_polyline = true, .reporter = outer->reporter, .nesting = outer->nesting + 1};
    if (options.nesting > DEEPEST_NESTING) {
        pf_json_fail(json, PF_INVALID, "these files name each other as their character");
        return;
    }
    pf_scene *loaded = NULL;
    pf_error cause;
    pf_status status = pf_scene_load(reader->scene->character_path, &options, &loaded, &cause);
    reader->scene->character_missing = status != PF_OK && status != PF_NO_MEMORY &&
                                       status != PF_CANCELLED && outer->allow_missing_character;
    if (reader->scene->character_missing)
        pf_read_warn(reader, json, "%s", cause.message);
    else if (status != PF_OK)
        pf_json_fail(json, status, "%s", cause.message);
    else if (!take_over(reader->scene, loaded, with_clips))
        pf_json_fail_memory(json);
    pf_scene_destroy(loaded);
}

void pf_read_character(pf_scene_reader *reader, pf_json json, bool with_clips)
{
    if (!pf_json_ok(&json))
        return;
    if (!pf_json_is_string(&json)) {
        read_inline(reader, &json);
        return;
    }
    pf_scene *scene = reader->scene;
    scene->character_path = pf_read_filename(reader, json);
    if (!scene->character_path)
        return;
    scene->character_missing = reader->source->options->allow_missing_character &&
                               pf_file_facts_of(scene->character_path).kind == PF_FILE_MISSING;
    if (!scene->character_missing)
        load_file(reader, &json, with_clips);
    if (!scene->character_missing)
        return;
    pf_character *empty = pf_character_create();
    if (pf_read_adopt(reader, &json, empty))
        finish_inline(reader, &json, empty);
}

pf_status pf_character_json_parse(const pf_source *source, const char *json, size_t size,
                                  bool with_clips, pf_scene *scene, pf_error *error)
{
    pf_scene_reader reader = {.source = source, .scene = scene, .scratch = pf_arena_create()};
    if (!reader.scratch)
        return pf_fail_memory(error);
    pf_json_document document;
    pf_read_character(&reader, pf_json_open(&document, json, size, error), with_clips);
    pf_shared_release(reader.scratch);
    return pf_json_close(&document);
}

static void write_shape(pf_json_writer *writer, const pf_shape *shape)
{
    char color[16];
    snprintf(color, sizeof color, "#%06x", (unsigned)shape->color);
    pf_json_begin_line(writer, NULL, '{');
    pf_json_put_string(writer, "shape", pf_shape_names[shape->kind]);
    pf_write_transform(writer, "size", shape->place);
    pf_json_put_string(writer, "color", color);
    if (shape->roughness != 1)
        pf_json_put_float(writer, "roughness", shape->roughness);
    if (shape->metallic != 0)
        pf_json_put_float(writer, "metallic", shape->metallic);
    if (shape->glow != 0)
        pf_json_put_float(writer, "glow", shape->glow);
    pf_json_end(writer, '}');
}

static int first_shape_on(const pf_character *character, int joint, int from)
{
    while (from < character->shape_count && character->shapes[from].joint != joint)
        from++;
    return from;
}

static void write_joint(pf_json_writer *writer, const pf_character *character, int index)
{
    const pf_skeleton *skeleton = &character->skeleton;
    const pf_joint *joint = &skeleton->joints[index];
    int shape = first_shape_on(character, index, 0);
    bool has_shapes = shape < character->shape_count;
    (has_shapes ? pf_json_begin : pf_json_begin_line)(writer, NULL, '{');
    pf_json_put_string(writer, "name", joint->name);
    pf_json_put_string(writer, "parent",
                       joint->parent < 0 ? NULL : skeleton->joints[joint->parent].name);
    pf_write_transform(writer, "scale", joint->rest);
    if (joint->weight_count && (joint->rest_weights || !joint->weight_names))
        pf_json_put_floats(writer, "weights", &skeleton->rest->weights[joint->first_weight],
                           joint->weight_count);
    if (joint->weight_names) {
        pf_json_begin_line(writer, "targets", '[');
        for (int i = 0; i < joint->weight_count; i++)
            pf_json_put_string(writer, NULL, pf_target_name(joint, i));
        pf_json_end(writer, ']');
    }
    if (has_shapes) {
        pf_json_begin(writer, "shapes", '[');
        for (; shape < character->shape_count; shape = first_shape_on(character, index, shape + 1))
            write_shape(writer, &character->shapes[shape]);
        pf_json_end(writer, ']');
    }
    pf_json_end(writer, '}');
}

static void write_joints(pf_json_writer *writer, const pf_character *character)
{
    pf_json_begin(writer, "joints", '[');
    for (int i = 0; i < character->skeleton.joint_count; i++)
        write_joint(writer, character, i);
    pf_json_end(writer, ']');
}

static void write_clip_marks(pf_json_writer *writer, const pf_rig *rig)
{
    pf_json_begin(writer, "clips", '{');
    for (int i = 0; i < rig->clip_count; i++) {
        char checksum[16];
        snprintf(checksum, sizeof checksum, "%08x", (unsigned)rig->clips[i].checksum);
        pf_json_put_string(writer, rig->clips[i].name, checksum);
    }
    pf_json_end(writer, '}');
}

void pf_write_rig(pf_json_writer *writer, const char *key, const pf_scene *scene)
{
    if (!scene->character_path || (scene->character_missing && !scene->rig))
        return;
    const pf_rig *rig = pf_scene_rig(scene);
    if (!rig) {
        writer->out->failure = ENOMEM;
        return;
    }
    float xyzw[4];
    pf_quat_store(rig->body.to_y_up, xyzw);
    pf_json_begin(writer, key, '{');
    pf_write_nonzero(writer, "unit", rig->body.unit);
    if (!pf_quat_equal(rig->body.to_y_up, PF_QUAT_IDENTITY))
        pf_json_put_floats(writer, "to_y_up", xyzw, 4);
    write_joints(writer, &rig->body);
    if (rig->clip_count)
        write_clip_marks(writer, rig);
    pf_json_end(writer, '}');
    pf_shared_release(rig);
}

static void write_points(pf_json_writer *writer, const char *key, const pf_vec3 *points, int count)
{
    pf_json_begin(writer, key, '[');
    for (int i = 0; i < count; i++)
        pf_write_point(writer, NULL, points[i], 3);
    pf_json_end(writer, ']');
}

static void write_offsets(pf_json_writer *writer, const pf_morph_target *target, int vertex_count)
{
    pf_json_begin(writer, "offsets", '[');
    for (int vertex = 0, next = 0; vertex < vertex_count; vertex++) {
        bool moves = next < target->count && target->vertices[next] == (uint32_t)vertex;
        pf_write_point(writer, NULL, moves ? target->offsets[next++] : (pf_vec3){0, 0, 0}, 3);
    }
    pf_json_end(writer, ']');
}

static void write_polyline(pf_json_writer *writer, const pf_joint *joint, const pf_mesh *mesh)
{
    pf_json_begin(writer, "polyline", '{');
    pf_json_put_string(writer, "name", joint->name);
    pf_json_put_string(writer, "style",
                       pf_polyline_style_names[mesh->topology - PF_POLYLINE_CLOSED]);
    write_points(writer, "points", mesh->positions, mesh->vertex_count);
    pf_json_begin(writer, "targets", '[');
    for (int i = 0; i < mesh->target_count; i++) {
        pf_json_begin(writer, NULL, '{');
        pf_json_put_string(writer, "name", joint->weight_names ? joint->weight_names[i] : NULL);
        write_offsets(writer, &mesh->targets[i], mesh->vertex_count);
        pf_json_end(writer, '}');
    }
    pf_json_end(writer, ']');
    pf_json_end(writer, '}');
}

void pf_write_character(pf_json_writer *writer, const char *key, const pf_scene *scene,
                        const char *path)
{
    const pf_character *character = scene->character;
    if (scene->character_path) {
        pf_write_filename(writer, key, scene, path, scene->character_path);
        return;
    }
    pf_json_begin(writer, key, '{');
    pf_write_nonzero(writer, "unit", character->unit);
    if (character->mesh_count == 1 && character->meshes->topology != PF_TRIANGLES)
        write_polyline(writer, character->skeleton.joints, character->meshes);
    else
        write_joints(writer, character);
    pf_json_end(writer, '}');
}

void pf_character_json_write(const pf_scene *scene, const char *path, pf_text *out)
{
    pf_write_character(&(pf_json_writer){.out = out, .one_line_depth = 1}, NULL, scene, path);
}
