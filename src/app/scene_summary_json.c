#include "app/scene_summary.h"

/* Starts an object in a list, on a line of its own. */
static void open_item(int index, int depth, const char *name, pf_text *out)
{
    pf_text_format(out, "%s\n%*s{\"name\": ", index ? "," : "", 2 * depth, "");
    pf_text_quote(out, name);
}

static void write_key(const char *key, pf_text *out)
{
    pf_text_format(out, ", \"%s\": ", key);
}

static void write_number(const char *key, double value, pf_text *out)
{
    write_key(key, out);
    pf_text_double(out, value);
}

static void write_string(const char *key, const char *value, pf_text *out)
{
    write_key(key, out);
    if (value)
        pf_text_quote(out, value);
    else
        pf_text_add(out, "null");
}

static void write_bool(const char *key, bool value, pf_text *out)
{
    write_key(key, out);
    pf_text_add(out, value ? "true" : "false");
}

static void write_joints(const pf_skeleton *skeleton, pf_text *out)
{
    pf_text_add(out, ",\n \"joints\": [");
    for (int i = 0; i < skeleton->joint_count; i++) {
        const pf_joint *joint = &skeleton->joints[i];
        open_item(i, 1, joint->name, out);
        write_string("parent", joint->parent < 0 ? NULL : skeleton->joints[joint->parent].name,
                     out);
        write_number("source_index", joint->source_index, out);
        write_number("morph_targets", joint->weight_count, out);
        pf_text_add(out, "}");
    }
    pf_text_add(out, "]");
}

static void write_meshes(const pf_character *character, pf_text *out)
{
    pf_text_add(out, ",\n \"meshes\": [");
    for (int i = 0; i < character->mesh_count; i++) {
        const pf_mesh *mesh = &character->meshes[i];
        open_item(i, 1, character->skeleton.joints[mesh->joint].name, out);
        write_number("vertices", mesh->vertex_count, out);
        pf_text_format(out, ", \"triangles\": %d", mesh->index_count / 3);
        write_number("morph_targets", mesh->target_count, out);
        write_bool("skinned", mesh->skin >= 0, out);
        write_bool("textured", pf_summary_is_textured(character, mesh), out);
        pf_text_add(out, "}");
    }
    pf_text_add(out, "]");
}

static void write_clips(const pf_scene *scene, pf_text *out)
{
    pf_text_add(out, ",\n \"clips\": [");
    for (int i = 0; i < scene->clip_count; i++) {
        const pf_clip *clip = scene->clips[i].clip;
        open_item(i, 1, scene->clips[i].name, out);
        write_number("start", clip->start, out);
        write_number("duration", clip->end, out);
        write_number("tracks", clip->track_count, out);
        write_number("keys", (double)pf_clip_key_count(clip), out);
        write_bool("active", clip == scene->playing, out);
        pf_text_add(out, "}");
    }
    pf_text_add(out, "]");
}

static void write_control(const pf_control *control, pf_text *out)
{
    write_number("dimensions", control->dimensions, out);
    pf_text_add(out, ",\n   \"keys\": [");
    for (int i = 0; i < control->key_count; i++) {
        float at[3];
        pf_vec3_store(control->keys[i].at, at);
        open_item(i, 2, control->keys[i].name, out);
        pf_text_add(out, ", \"at\": [");
        pf_text_floats(out, at, control->dimensions, ", ");
        pf_text_add(out, "]}");
    }
    pf_text_add(out, "],\n   \"takes\": [");
    for (int i = 0; i < control->take_count; i++) {
        const pf_take *take = &control->takes[i];
        open_item(i, 2, take->name, out);
        write_number("start", pf_take_start(take), out);
        write_number("duration", pf_take_end(take), out);
        write_number("rows", take->raw->count, out);
        write_bool("active", take == pf_control_take(control), out);
        pf_text_add(out, "}");
    }
    pf_text_add(out, "]}");
}

void pf_summary_write_json(const pf_scene *scene, pf_text *out)
{
    const pf_character *character = scene->character;
    pf_text_add(out, "{\"name\": ");
    pf_text_quote(out, scene->name);
    write_number("duration", pf_scene_duration(scene), out);
    write_number("fps", pf_scene_fps(scene), out);
    write_key("size", out);
    pf_text_float(out, character->size);
    if (pf_scene_unit(scene) > 0)
        write_number("unit", pf_scene_unit(scene), out);
    else
        write_string("unit", NULL, out);
    write_string("up", pf_summary_up_axis(character), out);
    write_joints(&character->skeleton, out);
    write_meshes(character, out);
    write_clips(scene, out);
    pf_text_add(out, ",\n \"controls\": [");
    for (int i = 0; i < scene->control_count; i++) {
        open_item(i, 1, scene->controls[i].name, out);
        write_control(&scene->controls[i], out);
    }
    pf_text_add(out, "],\n \"oscillators\": [");
    for (int i = 0; i < scene->oscillator_count; i++) {
        open_item(i, 1, scene->oscillators[i].name, out);
        write_number("start", scene->oscillators[i].wave.start, out);
        write_number("end", scene->oscillators[i].wave.end, out);
        pf_text_add(out, "}");
    }
    pf_text_add(out, "]}\n");
}
