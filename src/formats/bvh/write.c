/* Writing BVH that three.js, Blender and assimp all read alike: one root, names of one word, and
 * no joint with both an OFFSET and position channels, which some add and some let replace.
 *
 * BVH has no rest rotations. With G a joint's rotation in the model and G0 the same at rest, its
 * joint has the rotation G / G0 there. Offsets and positions come from the model's matrices, so
 * they are exact whatever the scales. */
#include "author/reduce/shell.h"
#include "base/lines.h"
#include "base/number.h"
#include "formats/bvh/bvh.h"
#include "platform/filename.h"
#include "runtime/kinematics.h"
#include "runtime/math/transform.h"

#include <string.h>

typedef struct bvh_bone {
    pf_vec3 signs;    /* of the scales down to it, multiplied together */
    pf_quat at_rest;  /* its rotation in the upright model, with mirrors taken out */
    pf_quat turned;   /* the same in the current frame */
    pf_vec3 position; /* in the current frame, as BVH has them */
    pf_quat rotation;

    pf_vec3 offset;
    bool slides, turns; /* it leaves its offset; it leaves its rest rotation */
    const int *axes;    /* of its rotation channels, first applied first */
    bool is_kept;
    const char *name;
    int first_child, next_sibling; /* among those kept, or -1 */
    double angles[3];              /* in the last frame written */
} bvh_bone;

typedef struct writer {
    const pf_export *job;
    const pf_skeleton *skeleton;
    pf_arena *scratch;
    pf_text *out;
    bvh_bone *bones;
    pf_pose *pose;
    pf_mat4 *model;
    pf_clip_cursor *cursor;
    int first_root;
    const char *added_root; /* the name of a root over several, or NULL */
    int *columns;           /* the joints that have channels, in the file's order */
    int column_count;
    int depth;
    bool is_too_far; /* a length was written that could not be read back */
} writer;

static const float STILL = 1e-5f;       /* of the size, or of a scale, weight or quaternion */
static const float NEAR_GIMBAL = 0.94f; /* the sine of 70 degrees */

/* ZXY comes first, as it is the usual one. */
static const int orders[][3] = {{1, 0, 2}, {0, 1, 2}, {2, 0, 1}, {2, 1, 0}, {1, 2, 0}, {0, 2, 1}};

enum {
    ORDER_COUNT = sizeof orders / sizeof *orders
};

/* For each order, the largest sine of its middle angle so far. */
typedef struct pitches {
    float sines[ORDER_COUNT];
} pitches;

static bvh_bone parent_of(const writer *file, int joint)
{
    int parent = file->skeleton->joints[joint].parent;
    pf_quat upright = file->job->scene->character->to_y_up;
    return parent < 0 ? (bvh_bone){{1, 1, 1}, .at_rest = upright, .turned = upright}
                      : file->bones[parent];
}

/* The same turn, seen from outside a parent that has flipped these axes. */
static pf_quat mirrored(pf_quat q, pf_vec3 signs)
{
    return (pf_quat){q.x * signs.y * signs.z, q.y * signs.x * signs.z, q.z * signs.x * signs.y,
                     q.w};
}

static void convert_pose(const writer *file)
{
    pf_skeleton_model_matrices(file->skeleton, file->pose, file->model);
    for (int joint = 0; joint < file->skeleton->joint_count; joint++) {
        bvh_bone *bone = &file->bones[joint], parent = parent_of(file, joint);
        pf_transform local = pf_pose_get(file->pose, joint);
        pf_quat turn = mirrored(local.rotation, parent.signs);
        bone->turned = pf_quat_normalize(pf_quat_mul(parent.turned, turn));
        bone->rotation =
            pf_quat_mul(pf_quat_mul(parent.at_rest, turn), pf_quat_inverse(bone->at_rest));
        int above = file->skeleton->joints[joint].parent;
        pf_vec3 reach = above < 0 ? local.translation
                                  : pf_mat4_direction(&file->model[above], local.translation);
        pf_quat back = pf_quat_mul(parent.at_rest, pf_quat_inverse(parent.turned));
        bone->position =
            pf_quat_rotate(pf_quat_mul(back, file->job->scene->character->to_y_up), reach);
    }
}

static void seek(const writer *file, int frame)
{
    if (file->job->clip_count)
        pf_clip_sample(file->job->clips[0].clip, frame / file->job->fps, file->cursor, file->pose);
    convert_pose(file);
}

static bool is_still(const pf_track *track)
{
    return pf_track_spread(track) <=
           STILL * pf_max(fabsf(track->values[0]), track->channel == PF_WEIGHTS);
}

static void warn_of_loss(const writer *file, const pf_clip *clip, pf_channel channel,
                         const char *loss)
{
    const pf_track *first = NULL;
    int count = 0;
    for (int i = 0; i < clip->track_count; i++)
        if (clip->tracks[i].channel == channel && !is_still(&clip->tracks[i]) && count++ == 0)
            first = &clip->tracks[i];
    if (first)
        pf_warn(&file->job->reporter, "%s: BVH cannot hold %s, which \"%s\"%s; glTF and USD can",
                file->job->path, loss, first->joint_name,
                count > 1 ? " and other joints have" : " has");
}

/* A translation or scale that the clip holds still becomes part of the rest pose. */
static void fold_still_tracks(const writer *file, const pf_clip *clip)
{
    for (int i = 0; i < clip->track_count; i++) {
        const pf_track *track = &clip->tracks[i];
        if ((track->channel != PF_SCALE && track->channel != PF_TRANSLATION) || !is_still(track))
            continue;
        pf_transform local = pf_pose_get(file->pose, track->joint);
        *(track->channel == PF_SCALE ? &local.scale : &local.translation) =
            pf_vec3_load(track->values);
        pf_pose_set(file->pose, track->joint, local);
    }
    warn_of_loss(file, clip, PF_SCALE, "animated scale");
    warn_of_loss(file, clip, PF_WEIGHTS, "animated morph weights");
}

static void settle_rest(const writer *file)
{
    for (int joint = 0; joint < file->skeleton->joint_count; joint++) {
        bvh_bone *bone = &file->bones[joint], parent = parent_of(file, joint);
        pf_transform local = pf_pose_get(file->pose, joint);
        pf_vec3 signs = {copysignf(1, local.scale.x), copysignf(1, local.scale.y),
                         copysignf(1, local.scale.z)};
        bone->signs = pf_vec3_mul(parent.signs, signs);
        bone->at_rest =
            pf_quat_normalize(pf_quat_mul(parent.at_rest, mirrored(local.rotation, parent.signs)));
    }
    convert_pose(file);
    for (int joint = 0; joint < file->skeleton->joint_count; joint++)
        file->bones[joint].offset = file->bones[joint].position;
}

static void note_frame(bvh_bone *bone, float size, pitches *steepest)
{
    bone->slides |= pf_vec3_distance(bone->position, bone->offset) > STILL * size;
    bone->turns |= pf_vec3_length(pf_quat_vector(bone->rotation)) > STILL;
    pf_mat4 matrix =
        pf_transform_to_mat4((pf_transform){.rotation = bone->rotation, .scale = {1, 1, 1}});
    for (int i = 0; i < ORDER_COUNT; i++)
        steepest->sines[i] =
            pf_max(steepest->sines[i], fabsf(matrix.m[4 * orders[i][0] + orders[i][2]]));
}

/* Near 90 degrees of pitch the other two angles swing wildly, so such a joint gets another order.
 */
static const int *choose_order(const pitches *steepest)
{
    int best = 0;
    for (int i = 1; i < ORDER_COUNT && steepest->sines[best] > NEAR_GIMBAL; i++)
        best = steepest->sines[i] < steepest->sines[best] ? i : best;
    return orders[best];
}

static bool survey(writer *file)
{
    int count = file->skeleton->joint_count;
    const pf_clip *clip = file->job->clip_count ? file->job->clips[0].clip : NULL;
    pitches *steepest = PF_NEW(file->scratch, pitches, count);
    file->bones = PF_NEW(file->scratch, bvh_bone, count);
    file->model = PF_NEW(file->scratch, pf_mat4, count);
    file->pose = pf_pose_clone(file->scratch, file->skeleton->rest);
    file->cursor = clip ? pf_clip_cursor_create(clip) : NULL;
    if (!pf_arena_adopt(file->scratch, file->cursor) || (clip && !file->cursor) || !steepest ||
        !file->bones || !file->model || !file->pose)
        return false;
    if (clip)
        fold_still_tracks(file, clip);
    settle_rest(file);
    for (int frame = 0;
         frame < file->job->frame_count && pf_export_goes_on(file->job, file->out, 0); frame++) {
        seek(file, frame);
        for (int joint = 0; joint < count; joint++)
            note_frame(&file->bones[joint], file->job->scene->character->size, &steepest[joint]);
    }
    for (int joint = 0; joint < count; joint++)
        file->bones[joint].axes = choose_order(&steepest[joint]);
    return true;
}

/* In a skinned character, the skeleton is what deforms or moves, and what hangs from that without
 * being a mesh. In any other, the meshes' own joints are the skeleton. */
static bool choose_joints(writer *file)
{
    const pf_character *character = file->job->scene->character;
    const pf_joint *joints = file->skeleton->joints;
    bvh_bone *bones = file->bones;
    int count = file->skeleton->joint_count, deformers = 0;
    struct role {
        bool deforms, has_mesh, has_skin, in_skeleton;
    } *roles = PF_NEW(file->scratch, struct role, count);
    if (!roles)
        return false;
    for (int i = 0; i < character->skin_count; i++)
        for (int slot = 0; slot < character->skins[i].joint_count; slot++, deformers++)
            roles[character->skins[i].joints[slot]].deforms = true;
    for (int i = 0; i < character->mesh_count; i++) {
        roles[character->meshes[i].joint].has_mesh = true;
        roles[character->meshes[i].joint].has_skin |= character->meshes[i].skin >= 0;
    }
    for (int joint = 0; joint < count; joint++) {
        struct role *role = &roles[joint];
        int parent = joints[joint].parent;
        bool moves = (bones[joint].slides || bones[joint].turns) && !role->has_skin;
        role->in_skeleton = role->deforms || (parent >= 0 && roles[parent].in_skeleton);
        bones[joint].is_kept =
            !deformers || role->deforms || moves || (role->in_skeleton && !role->has_mesh);
        bones[joint].first_child = -1;
    }
    file->first_root = -1;
    for (int joint = count - 1; joint >= 0; joint--) {
        int parent = joints[joint].parent;
        if (!bones[joint].is_kept)
            continue;
        int *first = parent < 0 ? &file->first_root : &bones[parent].first_child;
        bones[joint].next_sibling = *first;
        *first = joint;
        if (parent >= 0)
            bones[parent].is_kept = true;
    }
    return true;
}

/* BVH has no quoting, and three.js reads the last five of these as parts of a track's path. */
static const char *one_word(pf_arena *owner, const char *name)
{
    char *word = pf_arena_text(owner, name), *next = word;
    for (pf_span rest = pf_span_of(name); word && rest.start < rest.end;) {
        int space = pf_span_wide_space(rest);
        bool unsafe = space || pf_is_blank(*rest.start) || strchr("{};:/\\[]", *rest.start);
        *next++ = unsafe ? '_' : *rest.start;
        rest.start += space ? space : 1;
        *next = '\0';
    }
    return word;
}

/* Names that need no change are given out first, so that they never gain a suffix. */
static bool name_joints(writer *file)
{
    pf_name_table taken;
    int count = file->skeleton->joint_count;
    if (!pf_name_table_init(&taken, file->scratch, count + 1))
        return false;
    for (int joint = 0; joint < count; joint++) {
        const char *name = file->skeleton->joints[joint].name,
                   *word = one_word(file->scratch, name);
        if (!word)
            return false;
        file->bones[joint].name = strcmp(word, name) == 0 ? name : word;
        if (file->bones[joint].name == name)
            pf_name_table_add(&taken, name, joint);
    }
    for (int joint = 0; joint < count; joint++) {
        const char **name = &file->bones[joint].name;
        if (*name != file->skeleton->joints[joint].name &&
            !(*name = pf_name_table_add_free(&taken, file->scratch, *name, joint)))
            return false;
    }
    return file->bones[file->first_root].next_sibling < 0 ||
           (file->added_root = pf_name_table_add_free(&taken, file->scratch, "root", count));
}

enum {
    DEEPEST_INDENT = 40,
    LENGTH_DIGITS = 7,
    FINE_DIGITS = 12 /* for angles and the frame time */
};

static const double ANGLE_STEPS = 1e5; /* in a degree */

static void start_line(const writer *file, const char *text)
{
    for (int i = 0; i < pf_min_int(file->depth, DEEPEST_INDENT); i++)
        pf_text_bytes(file->out, "\t", 1);
    pf_text_add(file->out, text);
}

static void write_number(pf_text *out, double value, int digits, char after)
{
    pf_number_text number = pf_rounded_text(value, digits);
    number.text[number.length] = after;
    pf_text_bytes(out, number.text, (size_t)number.length + 1);
}

static void write_vector(writer *file, pf_vec3 vector, char after)
{
    double step = pf_vec3_length(vector) * 1e-7; /* below this is the rounding of the rotation */
    for (int axis = 0; axis < 3; axis++) {
        float value = pf_vec3_get(vector, axis);
        file->is_too_far |= !(fabsf(value) <= PF_LARGEST_VALUE);
        write_number(file->out, fabsf(value) < step ? 0 : value, LENGTH_DIGITS,
                     axis < 2 ? ' ' : after);
    }
}

static void open_block(writer *file, pf_vec3 offset)
{
    start_line(file, "{\n");
    file->depth++;
    start_line(file, "OFFSET ");
    write_vector(file, offset, '\n');
}

static void close_block(writer *file)
{
    file->depth--;
    start_line(file, "}\n");
}

static bool is_end_site(const writer *file, int joint)
{
    const pf_joint *joints = file->skeleton->joints;
    const bvh_bone *bone = &file->bones[joint];
    if (joints[joint].parent < 0 || file->bones[joint].first_child >= 0 || bone->slides ||
        bone->turns)
        return false;
    const char *parent = joints[joints[joint].parent].name;
    return strncmp(joints[joint].name, parent, strlen(parent)) == 0 &&
           strcmp(joints[joint].name + strlen(parent), PF_BVH_END_SUFFIX) == 0;
}

static bool has_position(const writer *file, int joint)
{
    return (joint == file->first_root && !file->added_root) || file->bones[joint].slides;
}

/* Most programs need every chain to finish with an End Site. One that came from BVH stays as it
 * was. */
static void add_end_site(writer *file, int joint)
{
    const pf_scene *scene = file->job->scene;
    if (scene->character_path && pf_filename_has_extension(scene->character_path, ".bvh"))
        return;
    pf_vec3 onward = pf_vec3_normalize(file->bones[joint].offset);
    float length = pf_joint_reach(scene->character, joint);
    start_line(file, "End Site\n");
    open_block(file, pf_vec3_length(onward) > 0 ? pf_vec3_scale(onward, length)
                                                : pf_vec3_axis(1, length));
    close_block(file);
}

static void open_named(writer *file, const char *name, pf_vec3 offset)
{
    start_line(file, file->depth ? "JOINT " : "ROOT ");
    pf_text_format(file->out, "%s\n", name);
    open_block(file, offset);
}

static void open_joint(writer *file, int joint)
{
    const bvh_bone *bone = &file->bones[joint];
    if (is_end_site(file, joint)) {
        start_line(file, "End Site\n");
        open_block(file, bone->offset);
        return;
    }
    open_named(file, bone->name, has_position(file, joint) ? (pf_vec3){0, 0, 0} : bone->offset);
    start_line(file, has_position(file, joint) ? "CHANNELS 6 Xposition Yposition Zposition"
                                               : "CHANNELS 3");
    for (int i = 2; i >= 0; i--)
        pf_text_format(file->out, " %crotation", 'X' + bone->axes[i]);
    pf_text_add(file->out, "\n");
    file->columns[file->column_count++] = joint;
    if (file->bones[joint].first_child < 0)
        add_end_site(file, joint);
}

static void write_tree(writer *file, int root)
{
    for (int joint = root;;) {
        open_joint(file, joint);
        if (file->bones[joint].first_child >= 0) {
            joint = file->bones[joint].first_child;
            continue;
        }
        for (close_block(file); joint != root && file->bones[joint].next_sibling < 0;
             close_block(file))
            joint = file->skeleton->joints[joint].parent;
        if (joint == root)
            return;
        joint = file->bones[joint].next_sibling;
    }
}

static void write_hierarchy(writer *file)
{
    pf_text_add(file->out, "HIERARCHY\n");
    if (file->added_root) {
        open_named(file, file->added_root, (pf_vec3){0, 0, 0});
        start_line(file,
                   "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n");
    }
    for (int root = file->first_root; root >= 0; root = file->bones[root].next_sibling)
        write_tree(file, root);
    if (file->added_root)
        close_block(file);
}

/* Each joint's angles are those nearest to its last, so they run on past 180 degrees. */
static void write_row(writer *file)
{
    if (file->added_root)
        pf_text_add(file->out, "0 0 0 0 0 0 ");
    for (int column = 0; column < file->column_count; column++) {
        int joint = file->columns[column];
        bvh_bone *bone = &file->bones[joint];
        double *angles = bone->angles;
        if (has_position(file, joint))
            write_vector(file, bone->position, ' ');
        pf_quat_to_angles(bone->rotation, bone->axes, angles, angles);
        for (int i = 2; i >= 0; i--)
            write_number(file->out, rint(angles[i] * (180 / M_PI) * ANGLE_STEPS) / ANGLE_STEPS,
                         FINE_DIGITS, i == 0 && column + 1 == file->column_count ? '\n' : ' ');
    }
}

static void write_motion(writer *file)
{
    pf_text_format(file->out, "MOTION\nFrames: %d\nFrame Time: ", file->job->frame_count);
    write_number(file->out, 1 / file->job->fps, FINE_DIGITS, '\n');
    double count = file->job->frame_count;
    for (int frame = 0; frame < count && pf_export_goes_on(file->job, file->out, frame / count);
         frame++) {
        seek(file, frame);
        write_row(file);
    }
}

pf_status pf_bvh_write(const pf_export *job, pf_text *out, pf_error *error)
{
    const pf_skeleton *skeleton = &job->scene->character->skeleton;
    if (!skeleton->joint_count)
        return pf_fail(error, PF_INVALID, "BVH needs a joint, and the character has none");
    writer file = {.job = job, .skeleton = skeleton, .scratch = pf_arena_create(), .out = out};
    file.columns = file.scratch ? PF_NEW(file.scratch, int, skeleton->joint_count) : NULL;
    bool ready = file.columns && survey(&file) && choose_joints(&file) && name_joints(&file);
    if (ready) {
        write_hierarchy(&file);
        write_motion(&file);
    }
    pf_shared_release(file.scratch);
    if (file.is_too_far)
        return pf_fail(error, PF_LIMIT, "a length is past the limit of 1e18; check the scales");
    return ready ? PF_OK : pf_fail_memory(error);
}
