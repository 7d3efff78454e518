#include "app/import/nodes.h"

#include <string.h>

#define SCALE_NOISE 1e-4f

enum {
    FBX_INHERIT_WITHOUT_SCALE = 2
};

double pf_import_setting(const struct aiMetadata *settings, const char *name, double fallback)
{
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, name) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return fallback;
}

const char *pf_node_role(const struct aiNode *node)
{
    static const char link_tag[] = "_$AssimpFbx$_";
    const char *tag = strstr(node->mName.data, link_tag);
    return tag ? tag + strlen(link_tag) : NULL;
}

static const struct aiNode *own_node(const struct aiNode *node)
{
    while (pf_node_role(node) && node->mNumChildren == 1)
        node = node->mChildren[0];
    return node;
}

/* 3ds Max aims each camera and light at such a node, and may export both as plain nodes. */
static bool is_target_of(const struct aiString *target, const struct aiString *name)
{
    return target->length == name->length + strlen(".Target") &&
           strncmp(target->data, name->data, name->length) == 0 &&
           strcmp(target->data + name->length, ".Target") == 0;
}

static bool aims_or_is_aimed_at(const struct aiNode *root, const struct aiString *name)
{
    for (unsigned i = 0; i < root->mNumChildren; i++) {
        const struct aiString *other = &own_node(root->mChildren[i])->mName;
        if (is_target_of(other, name) || is_target_of(name, other))
            return true;
    }
    return false;
}

bool pf_node_is_scenery(const struct aiScene *scene, const struct aiNode *node)
{
    bool at_top = node->mParent == scene->mRootNode;
    node = own_node(node);
    if (node->mNumChildren || node->mNumMeshes)
        return false;
    for (unsigned i = 0; i < scene->mNumCameras; i++)
        if (strcmp(node->mName.data, scene->mCameras[i]->mName.data) == 0)
            return true;
    for (unsigned i = 0; i < scene->mNumLights; i++)
        if (strcmp(node->mName.data, scene->mLights[i]->mName.data) == 0)
            return true;
    return at_top && aims_or_is_aimed_at(scene->mRootNode, &node->mName);
}

bool pf_is_unit_scale(pf_vec3 scale)
{
    return pf_vec3_distance(scale, PF_TRANSFORM_IDENTITY.scale) < SCALE_NOISE;
}

static bool scales(const struct aiNodeAnim *channel)
{
    for (unsigned key = 0; key < channel->mNumScalingKeys; key++)
        if (!pf_is_unit_scale(pf_import_vector(channel->mScalingKeys[key].mValue)))
            return true;
    return false;
}

pf_name_table pf_nodes_scaled(pf_importer *importer)
{
    const struct aiScene *scene = importer->source;
    int channels = 0;
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        channels += (int)scene->mAnimations[i]->mNumChannels;
    pf_name_table names;
    pf_import_need(pf_name_table_init(&names, importer->character, channels));
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        for (unsigned j = 0; j < scene->mAnimations[i]->mNumChannels; j++)
            if (scales(scene->mAnimations[i]->mChannels[j]))
                pf_name_table_add(&names, scene->mAnimations[i]->mChannels[j]->mNodeName.data, 0);
    return names;
}

bool pf_node_ignores_parent_scale(const struct aiNode *node)
{
    return pf_import_setting(node->mMetaData, "InheritType", 0) == FBX_INHERIT_WITHOUT_SCALE;
}
