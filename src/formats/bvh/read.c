#include "formats/bvh/bvh.h"

#include <stdlib.h>

static pf_status add_clip(pf_rows *rows, const pf_bvh_header *header, const pf_source *source,
                          pf_scene *scene, pf_error *error)
{
    const pf_skeleton *skeleton = &scene->character->skeleton;
    pf_clip *clip = pf_clip_create();
    if (!clip)
        return pf_fail_memory(error);
    if (header->frame_time >= PF_BVH_LEAST_FRAME_TIME)
        scene->fps = clip->fps = 1 / header->frame_time;
    pf_status status =
        pf_bvh_read_motion(rows, header, skeleton, clip, &source->options->reporter, error);
    if (status == PF_OK)
        status = pf_clip_finish(clip, skeleton, error);
    if (status == PF_OK && clip->track_count &&
        !pf_scene_append_clip(scene, scene->name, clip, PF_CLIP_CHARACTER))
        status = pf_fail_memory(error);
    pf_shared_release(clip);
    return status;
}

static pf_status set_character(const pf_bvh_header *header, pf_character *character,
                               pf_scene *scene, pf_error *error)
{
    pf_skeleton *skeleton = &character->skeleton;
    skeleton->joint_count = header->joints.count;
    skeleton->joints = pf_shared_copy(character, header->joints.items, (size_t)header->joints.count,
                                      sizeof(pf_joint));
    pf_status status =
        skeleton->joints ? pf_character_finish(character, error) : pf_fail_memory(error);
    if (status == PF_OK && !pf_scene_set_character(scene, character))
        return pf_fail_memory(error);
    return status;
}

pf_status pf_bvh_read(const pf_source *source, pf_scene *scene, pf_error *error)
{
    pf_rows rows;
    pf_bvh_header header = {0};
    pf_character *character = pf_character_create();
    pf_status status =
        character ? pf_rows_open(&rows, source->bytes, source->size, error) : pf_fail_memory(error);
    if (status == PF_OK)
        status = pf_bvh_read_header(&rows.lines, character, &header, error);
    if (status == PF_OK)
        status = set_character(&header, character, scene, error);
    if (status == PF_OK && header.columns.count)
        status = add_clip(&rows, &header, source, scene, error);
    pf_shared_release(character);
    free(header.joints.items);
    free(header.columns.items);
    return status;
}
