/* Skins and blend shapes. */
#include "formats/fbx/reader.h"

#include "base/array.h"
#include "base/letters.h"
#include "base/number.h"

#include <stdlib.h>

/* Skins */

enum {
    INFLUENCE_GROUP = 4
};

typedef struct cluster {
    int slot;
    pf_fbx_numbers points, weights;
} cluster;

typedef struct skin_reader {
    pf_fbx_reader *reader;
    pf_arena *scratch;
    int joint, point_count;
    int cluster_count, slot_count;
    cluster *clusters;
    int *joints;
    pf_mat4 *inverse_binds;
} skin_reader;

static bool read_matrix(const skin_reader *job, const pf_fbx_record *record, const char *name,
                        pf_mat4 *matrix)
{
    pf_fbx_numbers numbers = pf_fbx_child_numbers(job->reader->file, job->scratch, record, name);
    if (numbers.count < 16)
        return false;
    *matrix = PF_MAT4_IDENTITY;
    for (int i = 0; i < 16; i++) {
        if (!(fabs(numbers.items[i]) <= PF_LARGEST_VALUE))
            pf_fbx_fail(job->reader->file, record, PF_INVALID, "its %s is not a matrix", name);
        if (i % 4 < 3)
            matrix->m[i] = (float)numbers.items[i];
    }
    return true;
}

static int slot_for(skin_reader *job, int joint, pf_mat4 inverse_bind)
{
    pf_fbx_spend(job->reader->file, job->slot_count);
    for (int slot = 0; slot < job->slot_count; slot++) {
        bool same = job->joints[slot] == joint;
        for (int i = 0; same && i < 16; i++)
            same = fabsf(job->inverse_binds[slot].m[i] - inverse_bind.m[i]) <= 1e-6f;
        if (same)
            return slot;
    }
    if (job->slot_count == PF_MAX_JOINTS)
        pf_fbx_fail(job->reader->file, NULL, PF_LIMIT, "a skin is past the limit of 16,384 joints");
    job->joints[job->slot_count] = joint;
    job->inverse_binds[job->slot_count] = inverse_bind;
    return job->slot_count++;
}

/* Transform takes the mesh's node into the bone's space as they were bound. */
static void read_cluster(skin_reader *job, const pf_fbx_object *object)
{
    pf_fbx_reader *reader = job->reader;
    pf_fbx_file *file = reader->file;
    const pf_fbx_link *bone = pf_fbx_follow(file, object->sources, "Model", NULL);
    if (!bone || bone->object->made < 0)
        return;
    pf_mat4 inverse_bind, bound = reader->rest_matrices[bone->object->made];
    if (!read_matrix(job, object->record, "Transform", &inverse_bind)) {
        read_matrix(job, object->record, "TransformLink", &bound);
        pf_mat4 inverse = pf_mat4_inverse(&bound);
        inverse_bind = pf_mat4_mul(&inverse, &reader->rest_matrices[job->joint]);
    }
    if (pf_fbx_is(pf_fbx_child_text(file, object->record, "Mode"), "Additive"))
        pf_fbx_pass_over(reader, PF_FBX_ADDITIVE_SKIN, bone->object);
    cluster read = {slot_for(job, bone->object->made, inverse_bind),
                    pf_fbx_child_numbers(file, job->scratch, object->record, "Indexes"),
                    pf_fbx_child_numbers(file, job->scratch, object->record, "Weights")};
    read.points.count = pf_min_int(read.points.count, read.weights.count);
    job->clusters[job->cluster_count++] = read;
}

/* The control point of a cluster's entry, or -1 if the entry moves nothing. */
static int point_of(const skin_reader *job, const cluster *each, int entry)
{
    double weight = each->weights.items[entry];
    return weight > 1e-30 && weight < 1e30
               ? pf_fbx_index(each->points.items[entry], job->point_count)
               : -1;
}

/* A point that no bone moves goes with the mesh's own joint. */
static void normalize(skin_reader *job, size_t width, uint16_t *slots, float *weights)
{
    for (size_t at = 0, own = SIZE_MAX; at < (size_t)job->point_count * width; at += width) {
        if (weights[at] == 0) {
            own = own == SIZE_MAX ? (size_t)slot_for(job, job->joint, PF_MAT4_IDENTITY) : own;
            slots[at] = (uint16_t)own;
            weights[at] = 1;
        }
        float sum = 0;
        for (size_t i = 0; i < width; i++)
            sum += weights[at + i];
        for (size_t i = 0; i < width; i++)
            weights[at + i] /= sum;
    }
}

static void gather_influences(skin_reader *job, pf_fbx_influences *influences)
{
    pf_fbx_file *file = job->reader->file;
    const cluster *end = job->clusters + job->cluster_count;
    int *counts = PF_FBX_NEW(file, job->scratch, int, job->point_count), most = 1;
    for (const cluster *each = job->clusters; counts && each < end; each++)
        for (int i = 0, point; i < each->points.count; i++)
            if ((point = point_of(job, each, i)) >= 0)
                most = pf_max_int(most, ++counts[point]);
    most = pf_min_int(most, job->slot_count);
    influences->width = (most + INFLUENCE_GROUP - 1) / INFLUENCE_GROUP * INFLUENCE_GROUP;
    size_t width = (size_t)influences->width, size = (size_t)job->point_count * width;
    uint16_t *slots = PF_FBX_NEW(file, job->scratch, uint16_t, size);
    float *weights = PF_FBX_NEW(file, job->scratch, float, size);
    for (const cluster *each = job->clusters; each < end; each++) {
        if (!pf_fbx_spend(file, (double)each->points.count * (double)width / INFLUENCE_GROUP))
            return;
        for (int i = 0, point; i < each->points.count; i++) {
            if ((point = point_of(job, each, i)) < 0)
                continue;
            size_t at = (size_t)point * width;
            while (weights[at] > 0 && slots[at] != each->slot)
                at++;
            slots[at] = (uint16_t)each->slot;
            weights[at] += (float)each->weights.items[i];
        }
    }
    normalize(job, width, slots, weights);
    influences->slots = slots;
    influences->weights = weights;
}

/* A skin that blends the two methods lists its points' shares. NULL if none has any. */
static const float *read_dual_shares(const skin_reader *job, const pf_fbx_record *skin)
{
    pf_fbx_file *file = job->reader->file;
    pf_span type = pf_fbx_child_text(file, skin, "SkinningType");
    bool is_dual = pf_fbx_is(type, "DualQuaternion"), has_any = is_dual;
    if (!is_dual && !pf_fbx_is(type, "Blend"))
        return NULL;
    pf_fbx_numbers points = pf_fbx_child_numbers(file, job->scratch, skin, "Indexes");
    pf_fbx_numbers listed = pf_fbx_child_numbers(file, job->scratch, skin, "BlendWeights");
    float *shares = PF_FBX_NEW(file, job->scratch, float, job->point_count);
    for (int i = 0; shares && is_dual && i < job->point_count; i++)
        shares[i] = 1;
    for (int i = 0; shares && !is_dual && i < pf_min_int(points.count, listed.count); i++) {
        int point = pf_fbx_index(points.items[i], job->point_count);
        if (point >= 0 && listed.items[i] > 0) {
            shares[point] = (float)fmin(listed.items[i], 1);
            has_any = true;
        }
    }
    return has_any ? shares : NULL;
}

pf_fbx_influences pf_fbx_read_skin(pf_fbx_reader *reader, pf_arena *scratch, int joint,
                                   const pf_fbx_object *geometry, int point_count)
{
    pf_fbx_file *file = reader->file;
    pf_character *character = reader->character;
    const pf_fbx_object *model = &reader->objects.items[reader->joints[joint].object];
    pf_fbx_influences influences = {.skin = -1};
    const pf_fbx_link *link = pf_fbx_follow(file, geometry->sources, "Deformer", "Skin");
    link = link ? link : pf_fbx_follow(file, model->sources, "Deformer", "Skin");
    skin_reader job = {reader, scratch, joint, .point_count = point_count};
    if (link && pf_fbx_follow(file, link->next, "Deformer", "Skin"))
        pf_fbx_pass_over(reader, PF_FBX_SECOND_SKIN, model);
    influences.dual_shares = read_dual_shares(&job, link ? link->object->record : NULL);
    /* Before version 6 there is no skin between a model and its clusters, which are called links.
     */
    const pf_fbx_link *members = link ? link->object->sources : model->sources;
    const char *class = link ? "Deformer" : "Link", *kind = link ? "Cluster" : NULL;
    int count = 0;
    PF_FBX_EACH (each, file, members, class, kind)
        count++;
    if (!count)
        return influences;
    job.clusters = PF_FBX_NEW(file, scratch, cluster, count);
    job.joints = PF_FBX_NEW(file, character->arena, int, count + 1);
    job.inverse_binds = PF_FBX_NEW(file, character->arena, pf_mat4, count + 1);
    PF_FBX_EACH (each, file, members, class, kind)
        read_cluster(&job, each->object);
    if (!job.cluster_count)
        return influences;
    gather_influences(&job, &influences);
    influences.skin = character->skin_count;
    character->skins[character->skin_count++] =
        (pf_skin){job.slot_count, job.joints, job.inverse_binds};
    return influences;
}

/* Blend shapes */

typedef struct morph_reader {
    pf_fbx_reader *reader;
    PF_ARRAY(pf_fbx_morph) morphs;
    PF_ARRAY(pf_fbx_shape) shapes;
    PF_ARRAY(const char *) names;
} morph_reader;

/* The shape that a channel ends on has its name, and one on the way has NAME@PERCENT. */
static void add_morph(morph_reader *job, pf_fbx_morph morph, pf_span channel)
{
    pf_fbx_file *file = job->reader->file;
    pf_arena *owner = job->reader->character->arena;
    const char *name = pf_fbx_text(file, owner, channel);
    int last = 0;
    for (int i = 0; i < morph.shape_count; i++)
        last = morph.full_percents[i] > morph.full_percents[last] ? i : last;
    for (int i = 0; i < morph.shape_count && pf_fbx_spend(file, (double)strlen(name)); i++) {
        char suffix[sizeof(pf_number_text) + 1];
        snprintf(suffix, sizeof suffix, "@%s", pf_rounded_text(morph.full_percents[i], 4).text);
        const char *own = i == last ? name : pf_arena_join(owner, name, suffix);
        pf_fbx_need(file, own && PF_PUSH(job->names, own));
    }
    pf_fbx_need(file, PF_PUSH(job->morphs, morph));
}

/* Blender has no in-betweens, and uses FullWeights for a shape key's vertex group instead. */
static bool is_from_blender(pf_fbx_file *file)
{
    static const char mark[] = "Blender (stable FBX IO)";
    pf_span creator =
        pf_fbx_child_text(file, pf_fbx_child(file, &file->root, "FBXHeaderExtension"), "Creator");
    return creator.start &&
           pf_find_bytes(creator.start, pf_span_length(creator), mark, strlen(mark));
}

static void read_channel(morph_reader *job, const pf_fbx_object *channel)
{
    pf_fbx_file *file = job->reader->file;
    bool is_masked = is_from_blender(file);
    pf_fbx_morph morph = {.object = (int)(channel - job->reader->objects.items),
                          .property = "DeformPercent",
                          .first_weight = job->shapes.count};
    morph.percent = pf_fbx_child_number(file, channel->record, morph.property, 0);
    if (pf_fbx_children(channel->properties))
        morph.percent = pf_fbx_number(file, channel, morph.property, morph.percent);
    PF_FBX_EACH (link, file, channel->sources, "Geometry", "Shape") {
        pf_fbx_shape shape = {link->object->record, is_masked ? channel->record : NULL};
        if (pf_fbx_spend(file, sizeof shape))
            pf_fbx_need(file, PF_PUSH(job->shapes, shape));
    }
    morph.shape_count = job->shapes.count - morph.first_weight;
    pf_fbx_numbers stated =
        pf_fbx_child_numbers(file, file->arena, is_masked ? NULL : channel->record, "FullWeights");
    double *percents = PF_FBX_NEW(file, job->reader->character->arena, double, morph.shape_count);
    if (!percents || !morph.shape_count)
        return;
    for (int i = 0; i < morph.shape_count; i++)
        percents[i] = i < stated.count && isfinite(stated.items[i]) ? stated.items[i] : 100;
    morph.full_percents = percents;
    add_morph(job, morph, channel->name);
}

/* Version 6 has the shapes inside the mesh, and each one's percentage among its properties. */
static void read_own_shape(morph_reader *job, const pf_fbx_object *geometry,
                           const pf_fbx_record *shape)
{
    static const double whole = 100;
    pf_fbx_file *file = job->reader->file;
    pf_span name = pf_fbx_value_at(file, shape, 0).bytes;
    pf_fbx_morph morph = {
        .object = (int)(geometry - job->reader->objects.items),
        .property = pf_arena_span(job->reader->character->arena, name.start, pf_span_length(name)),
        .first_weight = job->shapes.count,
        .shape_count = 1,
        .full_percents = &whole};
    pf_fbx_read_rest(job->reader, geometry, name, 1, &morph.percent);
    if (pf_fbx_need(file, morph.property && PF_PUSH(job->shapes, (pf_fbx_shape){shape, NULL})))
        add_morph(job, morph, name);
}

static const void *keep(pf_fbx_file *file, pf_arena *owner, const void *items, int count,
                        size_t size)
{
    void *copy = pf_fbx_alloc(file, owner, (size_t)count, size);
    return copy ? memcpy(copy, items, (size_t)count * size) : NULL;
}

static const pf_fbx_shape *keep_morphs(const morph_reader *job, int index)
{
    pf_fbx_file *file = job->reader->file;
    pf_arena *owner = job->reader->character->arena;
    pf_joint *joint = &job->reader->character->skeleton.joints[index];
    pf_fbx_joint *node = &job->reader->joints[index];
    float *weights = PF_FBX_NEW(file, owner, float, job->shapes.count);
    for (int i = 0; weights && i < job->morphs.count; i++) {
        const pf_fbx_morph *morph = &job->morphs.items[i];
        if (!(fabs(morph->percent) <= 1e9))
            pf_fbx_fail(file, job->shapes.items[morph->first_weight].record, PF_INVALID,
                        "the blend shape's percentage is not a number");
        pf_fbx_morph_weights(morph, morph->percent, weights + morph->first_weight);
        joint->rest_weights = morph->percent != 0 ? weights : joint->rest_weights;
    }
    joint->weight_count = job->shapes.count;
    joint->weight_names = keep(file, owner, job->names.items, job->names.count, sizeof(char *));
    node->morph_count = job->morphs.count;
    node->morphs = keep(file, owner, job->morphs.items, job->morphs.count, sizeof(pf_fbx_morph));
    return keep(file, file->arena, job->shapes.items, job->shapes.count, sizeof(pf_fbx_shape));
}

const pf_fbx_shape *pf_fbx_read_morphs(pf_fbx_reader *reader, int joint,
                                       const pf_fbx_object *geometry)
{
    pf_fbx_file *file = reader->file;
    morph_reader job = {.reader = reader};
    for (const pf_fbx_record *each = geometry->record->children; each && pf_fbx_spend(file, 1);
         each = each->next)
        if (pf_fbx_is(each->name, "Shape"))
            read_own_shape(&job, geometry, each);
    PF_FBX_EACH (deformer, file, geometry->sources, "Deformer", "BlendShape")
        PF_FBX_EACH (channel, file, deformer->object->sources, "Deformer", "BlendShapeChannel")
            read_channel(&job, channel->object);
    const pf_fbx_shape *shapes = job.shapes.count ? keep_morphs(&job, joint) : NULL;
    free(job.morphs.items);
    free(job.shapes.items);
    free(job.names.items);
    return shapes;
}
