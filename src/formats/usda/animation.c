/* The SkelAnimation prim, with a sample on every frame.
 *
 * It holds scales as 16-bit floats, so joints that stay still are left to the skeleton's rest
 * pose, which is exact. */
#include "formats/usda/usda.h"

typedef struct animation {
    const pf_usda *usda;
    const pf_clip *clip; /* may be NULL */
    pf_clip_cursor *cursor;
    pf_pose *pose;
    bool *listed; /* for each joint */
    bool varies[PF_CHANNEL_COUNT];
} animation;

static const char *const attributes[PF_CHANNEL_COUNT] = {
    "float3[] translations", "quatf[] rotations", "half3[] scales", "float[] blendShapeWeights"};

static void write_values(const animation *motion, pf_channel channel)
{
    const pf_pose *pose = motion->pose;
    pf_text *out = motion->usda->out;
    pf_text_add(out, "[");
    for (int i = 0; channel == PF_WEIGHTS && i < pose->weight_count; i++)
        pf_usda_number(out, i, pose->weights[i]);
    for (int j = 0, place = 0; channel != PF_WEIGHTS && j < pose->joint_count; j++) {
        if (!motion->listed[j])
            continue;
        pf_transform local = pf_pose_get(pose, j);
        if (channel == PF_ROTATION)
            pf_usda_rotation(out, place++, local.rotation);
        else
            pf_usda_vector(out, place++, channel == PF_SCALE ? local.scale : local.translation);
    }
    pf_text_add(out, "]");
}

static void write_channel(const animation *motion, pf_channel channel)
{
    const pf_export *job = motion->usda->job;
    pf_text *out = motion->usda->out;
    if (motion->clip)
        pf_clip_sample(motion->clip, 0, motion->cursor, motion->pose);
    pf_text_format(out, "        %s = ", attributes[channel]);
    write_values(motion, channel);
    pf_text_add(out, "\n");
    if (!motion->varies[channel])
        return;
    pf_text_format(out, "        %s.timeSamples = {\n", attributes[channel]);
    double count = job->frame_count;
    for (int frame = 0;
         frame < count &&
         pf_export_goes_on(job, out, ((int)channel + frame / count) / PF_CHANNEL_COUNT);
         frame++) {
        pf_clip_sample(motion->clip, frame / job->fps, motion->cursor, motion->pose);
        pf_text_format(out, "            %d: ", frame);
        write_values(motion, channel);
        pf_text_add(out, ",\n");
    }
    pf_text_add(out, "        }\n");
}

static bool survey(animation *motion)
{
    bool moves_joints = false;
    for (int i = 0; motion->clip && i < motion->clip->track_count; i++) {
        const pf_track *track = &motion->clip->tracks[i];
        motion->varies[track->channel] |= !pf_track_is_still(track);
        motion->listed[track->joint] |= track->channel != PF_WEIGHTS;
        moves_joints |= track->channel != PF_WEIGHTS;
    }
    return moves_joints;
}

static void write_prim(animation *motion)
{
    const pf_usda *usda = motion->usda;
    pf_text *out = usda->out;
    pf_text_add(out, "\n    def SkelAnimation \"Animation\"");
    if (motion->clip) {
        pf_text_add(out, " (displayName = ");
        pf_usda_string(out, 0, usda->job->clips[0].name);
        pf_text_add(out, ")");
    }
    pf_text_add(out, "\n    {\n");
    if (survey(motion)) {
        pf_text_add(out, "        uniform token[] joints = [");
        for (int j = 0, place = 0; j < motion->pose->joint_count; j++)
            if (motion->listed[j])
                pf_usda_string(out, place++, usda->joint_paths[j]);
        pf_text_add(out, "]\n");
        for (pf_channel channel = 0; channel < PF_WEIGHTS; channel++)
            write_channel(motion, channel);
    }
    if (motion->pose->weight_count) {
        pf_text_add(out, "        uniform token[] blendShapes = [");
        for (int i = 0; i < motion->pose->weight_count; i++)
            pf_usda_string(out, i, usda->weight_ids[i]);
        pf_text_add(out, "]\n");
        write_channel(motion, PF_WEIGHTS);
    }
    pf_text_add(out, "    }\n");
}

bool pf_usda_write_animation(const pf_usda *usda)
{
    const pf_skeleton *skeleton = &usda->character->skeleton;
    animation motion = {.usda = usda,
                        .clip = usda->job->clip_count ? usda->job->clips[0].clip : NULL,
                        .pose = pf_pose_clone(usda->scratch, skeleton->rest),
                        .listed = PF_NEW(usda->scratch, bool, skeleton->joint_count)};
    motion.cursor = motion.clip ? pf_clip_cursor_create(motion.clip) : NULL;
    bool ready = motion.pose && motion.listed && (motion.cursor || !motion.clip);
    if (ready)
        write_prim(&motion);
    pf_shared_release(motion.cursor);
    return ready;
}
