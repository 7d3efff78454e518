#include "editor/viewport/bones.h"

#include "render/view.h"

static void mark_moved(const pf_character *character, const pf_mesh *mesh, pf_bone_role *roles)
{
    if (mesh->skin < 0) {
        roles[mesh->joint].moves_vertices = true;
        return;
    }
    const pf_skin *skin = &character->skins[mesh->skin];
    for (int i = 0; i < skin->joint_count; i++) {
        pf_bone_role *role = &roles[skin->joints[i]];
        role->in_skin = true;
        role->moves_vertices |= character->reach[skin->joints[i]] > 0;
    }
}

void pf_bone_roles(const pf_character *character, pf_bone_role *roles)
{
    const pf_skeleton *skeleton = &character->skeleton;
    for (int i = 0; i < character->mesh_count; i++)
        mark_moved(character, &character->meshes[i], roles);
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        roles[joint].bone = joint;
    for (int joint = skeleton->joint_count - 1; joint >= 0; joint--) {
        int parent = skeleton->joints[joint].parent;
        roles[joint].moves_vertices |= pf_drawn_as_bones(character);
        if (parent < 0)
            continue;
        roles[parent].has_children = true;
        roles[parent].moves_vertices |= roles[joint].moves_vertices;
        if (!roles[joint].has_children && !roles[joint].in_skin && roles[parent].in_skin)
            roles[joint].bone = parent;
    }
}
