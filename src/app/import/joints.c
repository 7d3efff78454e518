#include "app/import/importer.h"

#include <stdlib.h>
#include <string.h>

static const char link_tag[] = "_$AssimpFbx$_";

typedef struct waiting_node {
    const struct aiNode *node, *named;
    int parent;
} waiting_node;

typedef struct walk {
    PF_ARRAY(waiting_node) waiting;
    PF_ARRAY(pf_joint) joints;
} walk;

static const char *role_of(const struct aiNode *node)
{
    const char *tag = strstr(node->mName.data, link_tag);
    return tag ? tag + strlen(link_tag) : NULL;
}

/* NULL where assimp has made one up. */
static const char *name_of(const struct aiNode *node)
{
    return strstr(node->mName.data, "$ColladaAutoName$") ? NULL : node->mName.data;
}

/* These undo a node's geometric transform for its children, which here never get it. */
static bool undoes_geometry(const char *role)
{
    return role && strstr(role, "Geometric") && strstr(role, "Inverse");
}

static void wait_for_children(walk *state, waiting_node of, int parent)
{
    for (unsigned i = of.node->mNumChildren; i-- > 0;)
        pf_import_need(PF_PUSH(
            state->waiting, (waiting_node){of.node->mChildren[i], of.named->mChildren[i], parent}));
}

/* Goes down through assimp's extra nodes to the file's own. */
static pf_import_joint gather_links(waiting_node *at)
{
    pf_import_joint joint = {.geometry = PF_MAT4_IDENTITY};
    for (;;) {
        bool extra = at->node->mNumChildren == 1 && joint.link_count + 1 < PF_IMPORT_MOST_LINKS;
        const char *role = extra ? role_of(at->node) : NULL;
        pf_mat4 matrix = pf_import_matrix(&at->node->mTransformation);
        if (role && strstr(role, "Geometric"))
            joint.geometry = pf_mat4_mul(&joint.geometry, &matrix);
        else
            joint.links[joint.link_count++] =
                (pf_import_link){at->node, role, pf_mat4_to_transform(&matrix)};
        if (!role)
            return joint;
        *at = (waiting_node){at->node->mChildren[0], at->named->mChildren[0], at->parent};
    }
}

static void add_joint(pf_importer *importer, walk *state, waiting_node at)
{
    if (importer->joints.count == PF_MAX_JOINTS)
        pf_import_fail("has more than the limit of %d joints", PF_MAX_JOINTS);
    pf_import_joint folded = gather_links(&at);
    /* assimp's root carries the unit and the up axis, which travel apart from the joints. */
    if (at.node == importer->source->mRootNode && importer->kind != PF_IMPORT_GLB)
        folded.links[0].rest = PF_TRANSFORM_IDENTITY;
    const char *name = name_of(at.named) ? name_of(at.named) : name_of(at.node);
    pf_joint joint = {.name = pf_import_name(importer, name),
                      .parent = at.parent,
                      .source_index = importer->joints.count,
                      .rest = folded.links[0].rest};
    for (int i = 1; i < folded.link_count; i++)
        joint.rest = pf_transform_compose(joint.rest, folded.links[i].rest);
    pf_import_need(PF_PUSH(importer->joints, folded) && PF_PUSH(state->joints, joint));
    wait_for_children(state, at, joint.source_index);
}

void pf_import_joints(pf_importer *importer)
{
    walk state = {0};
    waiting_node root = {importer->source->mRootNode, importer->named->mRootNode, -1};
    /* That root is not the file's own, and is only worth keeping to join several. */
    if (importer->kind != PF_IMPORT_GLB && root.node->mNumChildren == 1 && !root.node->mNumMeshes)
        wait_for_children(&state, root, -1);
    else
        add_joint(importer, &state, root);
    while (state.waiting.count) {
        waiting_node next = state.waiting.items[--state.waiting.count];
        if (undoes_geometry(role_of(next.node)))
            wait_for_children(&state, next, next.parent);
        else
            add_joint(importer, &state, next);
    }
    free(state.waiting.items);
    importer->character->skeleton =
        (pf_skeleton){.joint_count = state.joints.count, .joints = state.joints.items};
    pf_import_need(
        pf_name_table_init(&importer->joint_names, importer->character, importer->joints.count));
    for (int i = 0; i < importer->joints.count; i++)
        pf_name_table_add(&importer->joint_names,
                          pf_import_node(&importer->joints.items[i])->mName.data, i);
}
