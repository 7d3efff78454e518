/* Vertices are grouped by the two joints that weigh most on them, and by roughly how much. The
 * lowest of a group depends only on which way is down in the blend of those frames, so the answers
 * are kept on a cube map of directions and found when first needed. A query compares the four round
 * its own direction, which misses the lowest by about 0.3% of a leg, since a large group has a
 * finer map. Lengths below are in legs. */
#include "author/retarget/flesh.h"

#include "author/retarget/names.h"
#include "author/rig/deform.h"
#include "runtime/kinematics.h"

enum {
    FEW_POINTS = 8, /* are quicker to compare than to look up */
    BLENDS = 6,     /* steps in a joint's weight */
    NO_PART = -1
};

static const float SHORTEST_DANGLER = 0.25f, ON_THE_BONE = 0.06f, SHORTEST_PROP = 0.5f;
static const float SHIN = 0.12f; /* its radius at most, and the ankle's height more */
static const float HEM = 0.3f;   /* over the ankle: what is lower at rest is near the floor */

typedef struct pf_outline {
    struct pf_outline *next; /* in its part */
    struct pf_outline *next_on_joint;
    int part, joint, count;
    int other, blend;   /* the second joint, and its weight in steps */
    pf_transform inner; /* the first's frame in that one's, at rest and at the stage's scale */
    float radius;       /* about the joint */
    pf_vec3 centre;
    float spread;    /* about that */
    pf_vec3 *points; /* from the joint, along its axes, at the stage's scale */
    int cells;       /* along a side of the cube */
    int *lowest;     /* for each direction, 1 more than the point; 0 until it is asked for */
} pf_outline;

typedef struct fleshed_joint {
    bool is_bone; /* of the humanoid, or between two of them */
    bool is_mesh; /* a leaf that carries a rigid mesh */
    int part;
    int bearer;   /* the highest joint of its part that it is rigid on */
    int forks;    /* children with flesh */
    float extent; /* of all the flesh under it */
    float bottom; /* the height of its rigid meshes */
    pf_outline *outlines;
} fleshed_joint;

typedef struct survey {
    pf_flesh *flesh;
    const pf_transfer *transfer;
    const pf_body *body;
    const pf_skeleton *skeleton;
    fleshed_joint *joints;
    pf_vec3 **points; /* of each mesh, on the stage */
    pf_arena *owner;
    float hem;  /* a height */
    float shin; /* its greatest radius: what is wider is a robe */
} survey;

/* ---- The lowest point ---- */

static int lowest_of_all(const pf_outline *outline, pf_vec3 up)
{
    int best = 0;
    float least = INFINITY;
    for (int i = 0; i < outline->count; i++) {
        float height = pf_vec3_dot(up, outline->points[i]);
        if (height < least) {
            least = height;
            best = i;
        }
    }
    return best;
}

static pf_vec3 lowest_point(const pf_outline *outline, pf_vec3 up)
{
    if (!outline->lowest || !pf_vec3_is_finite(up))
        return outline->points[lowest_of_all(outline, up)];
    int cells = outline->cells;
    float way[3] = {up.x, up.y, up.z};
    int axis = fabsf(up.x) > pf_max(fabsf(up.y), fabsf(up.z)) ? 0 : 1 + (fabsf(up.z) > fabsf(up.y));
    int across = (axis + 1) % 3, along = (axis + 2) % 3;
    float half = (float)cells / 2, scale = half / pf_max(fabsf(way[axis]), 1e-6f), least = INFINITY;
    int column = (int)pf_clamp(half + scale * way[across], 0, (float)cells - 1);
    int row = (int)pf_clamp(half + scale * way[along], 0, (float)cells - 1);
    int face = (2 * axis + (way[axis] < 0)) * (cells + 1) * (cells + 1);
    pf_vec3 best = outline->points[0];
    for (int corner = 0; corner < 4; corner++) {
        int x = column + corner % 2, y = row + corner / 2;
        int *known = &outline->lowest[face + y * (cells + 1) + x];
        if (!*known) {
            way[axis] = copysignf(half, way[axis]);
            way[across] = (float)x - half;
            way[along] = (float)y - half;
            *known = 1 + lowest_of_all(outline, pf_vec3_load(way));
        }
        float height = pf_vec3_dot(up, outline->points[*known - 1]);
        if (height < least) {
            least = height;
            best = outline->points[*known - 1];
        }
    }
    return best;
}

float pf_flesh_lowest(const pf_flesh_part *part, const pf_transform *frames, pf_vec3 up,
                      float ceiling, pf_vec3 *point)
{
    for (const pf_outline *outline = part->outlines; outline; outline = outline->next) {
        const pf_transform *frame = &frames[outline->joint];
        pf_vec3 origin = frame->translation;
        float weight = (float)outline->blend / BLENDS;
        const pf_transform *other = &frames[outline->other];
        if (outline->blend)
            origin = pf_vec3_lerp(
                origin,
                pf_vec3_add(other->translation,
                            pf_quat_rotate(other->rotation, outline->inner.translation)),
                weight);
        float height = pf_vec3_dot(up, origin);
        if (height - outline->radius >= ceiling)
            continue;
        pf_quat second = outline->blend ? pf_quat_mul(other->rotation, outline->inner.rotation)
                                        : frame->rotation;
        pf_vec3 inside = pf_quat_rotate(pf_quat_inverse(frame->rotation), up);
        if (outline->blend)
            inside = pf_vec3_lerp(inside, pf_quat_rotate(pf_quat_inverse(second), up), weight);
        if (height + pf_vec3_dot(inside, outline->centre) - outline->spread >= ceiling)
            continue;
        pf_vec3 offset = lowest_point(outline, inside);
        height += pf_vec3_dot(inside, offset);
        if (height < ceiling && point)
            *point = pf_vec3_add(origin, pf_vec3_lerp(pf_quat_rotate(frame->rotation, offset),
                                                      pf_quat_rotate(second, offset), weight));
        ceiling = pf_min(height, ceiling);
    }
    return ceiling;
}

/* ---- Which part a joint is of ---- */

static pf_vec3 place(const survey *in, int joint)
{
    return in->body->frames[joint].translation;
}

/* The limb that has the joint at or under one of its bones: 0 is the upper, and 2 the last that it
 * has. Or -1. */
static int limb_above(const survey *in, int joint, int bone)
{
    for (int limb = 0; limb < PF_LIMB_COUNT; limb++) {
        const int *joints = &in->body->humanoid.joints[pf_limb_bone(limb)];
        if (pf_skeleton_is_under(in->skeleton, joint, joints[joints[bone] < 0 ? 1 : bone]))
            return limb;
    }
    return -1;
}

static void describe_joints(const survey *in)
{
    const pf_character *character = in->body->character;
    int hips = in->body->humanoid.joints[PF_HIPS];
    for (int bone = 0; bone < PF_BONE_COUNT; bone++)
        for (int joint = in->body->humanoid.joints[bone]; joint >= 0 && !in->joints[joint].is_bone;
             joint = joint == hips ? -1 : in->transfer->drives[joint].carrier)
            in->joints[joint].is_bone = true;
    for (int m = 0; m < character->mesh_count; m++) {
        const pf_mesh *mesh = &character->meshes[m];
        fleshed_joint *it = &in->joints[mesh->joint];
        if (mesh->skin >= 0)
            continue;
        it->bottom = it->is_mesh ? it->bottom : INFINITY;
        it->is_mesh = true;
        for (int i = 0; i < mesh->vertex_count; i++)
            it->bottom = pf_min(in->points[m][i].y, it->bottom);
    }
    for (int joint = in->skeleton->joint_count - 1; joint >= 0; joint--) {
        fleshed_joint *it = &in->joints[joint];
        int parent = in->skeleton->joints[joint].parent;
        it->extent = pf_max(character->reach ? character->reach[joint] : 0, it->extent);
        if (parent < 0 || !(it->extent > 0))
            continue;
        fleshed_joint *above = &in->joints[parent];
        above->forks += !it->is_mesh;
        above->is_mesh = false;
        above->extent = pf_max(it->extent + pf_vec3_distance(place(in, joint), place(in, parent)),
                               above->extent);
    }
}

/* From the line of the limb's bone that the joint is at or under. */
static float off_the_bone(const survey *in, int joint, pf_vec3 point)
{
    int limb = limb_above(in, joint, 0);
    const int *joints = &in->body->humanoid.joints[pf_limb_bone(limb)];
    bool is_lower = limb_above(in, joint, 1) >= 0;
    pf_vec3 start = place(in, joints[is_lower]);
    pf_vec3 end =
        is_lower ? pf_body_limb_end(in->body, in->body->frames, limb) : place(in, joints[1]);
    pf_vec3 along = pf_vec3_normalize(pf_vec3_sub(end, start));
    return pf_vec3_length(pf_vec3_cross(along, pf_vec3_sub(point, start))) / in->body->leg;
}

static bool is_twist_bone(const survey *in, int joint)
{
    return limb_above(in, joint, 0) < 0
               ? pf_name_sense_of(in->skeleton->joints[joint].name).is_helper
               : off_the_bone(in, joint, place(in, joint)) < ON_THE_BONE;
}

/* For a joint on the trunk or the head. One that forks, as a backpack's does, is firm, and its
 * branches swing. A rigid mesh is firm too, but for one on a skinned body that hangs nearly to the
 * floor. */
static bool dangles(const survey *in, int joint)
{
    const fleshed_joint *it = &in->joints[joint];
    if (it->is_mesh)
        return in->body->character->skin_count && limb_above(in, joint, 0) < 0 &&
               it->bottom < in->hem && place(in, joint).y > in->hem;
    return it->forks < 2 && it->extent > SHORTEST_DANGLER * in->body->leg &&
           !is_twist_bone(in, joint);
}

/* On a skinned character, a rigid mesh on a hand is no part of it, nor is a long bone that is no
 * finger. Returns the hand, or -1. */
static int hand_holding(const survey *in, int joint)
{
    const fleshed_joint *it = &in->joints[joint];
    int carrier = in->transfer->drives[joint].carrier;
    bool is_loose = carrier != in->skeleton->joints[joint].parent;
    int limb = limb_above(in, is_loose ? carrier : joint, 2);
    bool is_held = in->body->character->skin_count &&
                   (it->is_mesh || is_loose || it->extent > SHORTEST_PROP * in->body->leg) &&
                   limb >= PF_LEG_COUNT && in->body->humanoid.joints[pf_limb_bone(limb) + 2] >= 0;
    return is_held ? limb - PF_LEG_COUNT : -1;
}

static int find_part(const survey *in, int joint)
{
    int parent = in->skeleton->joints[joint].parent;
    int head = in->body->humanoid.joints[PF_HEAD];
    if (in->joints[joint].is_bone && head >= 0 && pf_skeleton_is_under(in->skeleton, joint, head))
        return PF_FLESH_HEAD;
    if (in->joints[joint].is_bone)
        return limb_above(in, joint, 2) < 0 ? PF_FLESH_TRUNK : limb_above(in, joint, 2);
    int part = parent < 0 ? NO_PART : in->joints[parent].part, hand = hand_holding(in, joint);
    pf_flesh *flesh = in->flesh;
    if (hand >= 0) {
        part = PF_FLESH_PROPS + hand;
        flesh->parts[part].pivot = in->body->humanoid.joints[PF_HAND + hand * PF_RIGHT_SIDE];
    } else if ((part == PF_FLESH_TRUNK || part == PF_FLESH_HEAD) && dangles(in, joint)) {
        part = flesh->part_count++;
        flesh->parts[part].pivot = joint;
    }
    return part;
}

static int live_joint_over(const survey *in, int joint)
{
    while (!in->transfer->drives[joint].is_live)
        joint = in->skeleton->joints[joint].parent;
    return joint;
}

static void find_parts(const survey *in)
{
    for (int part = 0; part < PF_FLESH_DANGLERS; part++)
        in->flesh->parts[part].pivot = -1;
    in->flesh->parts[PF_FLESH_HEAD].pivot = in->body->humanoid.joints[PF_HEAD];
    in->flesh->part_count = PF_FLESH_DANGLERS;
    for (int joint = 0; joint < in->skeleton->joint_count; joint++) {
        fleshed_joint *it = &in->joints[joint];
        int parent = in->skeleton->joints[joint].parent;
        it->part = find_part(in, joint);
        bool rides = !in->transfer->drives[joint].is_live && parent >= 0 &&
                     in->joints[parent].part == it->part;
        it->bearer = rides ? in->joints[parent].bearer : joint;
    }
}

/* ---- Outlines ---- */

/* What a point moves with. */
typedef struct binding {
    int joint, other;
    int blend;
    bool is_rigid; /* on a mesh that has no skin */
} binding;

/* A prop is firm in its hand, and so needs no frame of its own. */
static int bearer_of(const survey *in, int joint)
{
    const fleshed_joint *it = &in->joints[joint];
    return it->part >= PF_FLESH_PROPS && it->part < PF_FLESH_DANGLERS ? live_joint_over(in, joint)
                                                                      : it->bearer;
}

static binding binding_of(const survey *in, const pf_mesh *mesh, int vertex)
{
    if (mesh->skin < 0 || mesh->influence_count == 0)
        return (binding){mesh->joint, mesh->joint, 0, mesh->skin < 0};
    size_t first = (size_t)vertex * (size_t)mesh->influence_count,
           end = first + (size_t)mesh->influence_count, best = first;
    const float *weights = mesh->influence_weights;
    const int *joints = in->body->character->skins[mesh->skin].joints;
    for (size_t i = first; i < end; i++)
        best = weights[i] > weights[best] ? i : best;
    int joint = joints[mesh->influence_joints[best]], bearer = bearer_of(in, joint), other = bearer;
    float own = 0, most = 0;
    for (size_t i = first; i < end; i++) {
        int each = weights[i] > 0 ? bearer_of(in, joints[mesh->influence_joints[i]]) : bearer;
        own += each == bearer ? weights[i] : 0;
        if (each != bearer && weights[i] > most && in->transfer->drives[each].is_live) {
            most = weights[i];
            other = each;
        }
    }
    return (binding){joint, other,
                     most > 0 && own > 0 ? (int)lroundf(BLENDS * most / (own + most)) : 0, false};
}

/* NULL if memory runs out. */
static pf_outline *outline_for(const survey *in, int part, binding on)
{
    int joint = bearer_of(in, on.joint), other = on.blend ? on.other : joint;
    pf_outline **first = &in->joints[joint].outlines, *it = *first;
    while (it && (it->part != part || it->other != other || it->blend != on.blend))
        it = it->next_on_joint;
    if (it || !(it = PF_NEW(in->owner, pf_outline, 1)))
        return it;
    *it = (pf_outline){
        in->flesh->parts[part].outlines, *first, part, joint, .other = other, .blend = on.blend};
    return *first = in->flesh->parts[part].outlines = it;
}

/* Only counts the point until the outline has room. A hem is near the floor without standing on it,
 * and must not lift the body in a crouch. The end of a shin is for the foot to lift. */
static bool include(const survey *in, binding on, pf_vec3 point)
{
    int part = in->joints[on.joint].part;
    if (part == PF_FLESH_TRUNK && point.y < in->hem) {
        int leg = limb_above(in, on.joint, 1);
        bool is_firm = on.is_rigid || on.blend == 0; /* as a boot is, however wide */
        bool is_shin = leg >= 0 && leg < PF_LEG_COUNT && limb_above(in, on.joint, 0) == leg &&
                       (is_firm || off_the_bone(in, on.joint, point) < in->shin);
        part = is_shin ? leg : NO_PART;
    }
    if (part == NO_PART)
        return true;
    pf_outline *outline = outline_for(in, part, on);
    if (outline && outline->points)
        outline->points[outline->count] = point;
    return outline && ++outline->count;
}

static bool include_all(const survey *in)
{
    const pf_character *character = in->body->character;
    bool whole = true;
    for (int joint = 0; whole && joint < in->skeleton->joint_count; joint++)
        if (in->joints[joint].is_bone ||
            (!character->skin_count && in->joints[joint].part < PF_LIMB_COUNT))
            whole = include(in, (binding){joint, joint, 0, false}, place(in, joint));
    for (int m = 0; m < character->mesh_count; m++)
        for (int i = 0; whole && i < character->meshes[m].vertex_count; i++)
            whole = include(in, binding_of(in, &character->meshes[m], i), in->points[m][i]);
    return whole;
}

/* False if memory runs out. */
static bool make_map(const survey *in, pf_outline *outline)
{
    pf_box box = pf_box_empty();
    for (int i = 0; i < outline->count; i++)
        box = pf_box_include(box, outline->points[i]);
    outline->centre = pf_box_centre(box);
    for (int i = 0; i < outline->count; i++)
        outline->spread =
            pf_max(pf_vec3_distance(outline->points[i], outline->centre), outline->spread);
    float cells = 48 * outline->spread / in->body->leg;
    outline->cells = cells > 16 ? (int)pf_min(cells, 96) : 16;
    size_t side = (size_t)outline->cells + 1;
    outline->lowest = outline->count > FEW_POINTS ? PF_NEW(in->owner, int, 6 * side * side) : NULL;
    return outline->lowest || outline->count <= FEW_POINTS;
}

/* The floor is under the soles of a character that stands. Otherwise it is at 0, or under those of
 * one that strides lower. */
static void find_floor(const survey *in)
{
    const pf_body *body = in->body;
    int ankle = body->humanoid.tips[0];
    pf_flesh *flesh = in->flesh;
    pf_vec3 up = {0, 1, 0}, normal = pf_quat_rotate(pf_quat_inverse(body->to_stance[ankle]), up);
    float level = pf_vec3_dot(normal, place(in, ankle));
    flesh->ankle_height = level - pf_flesh_lowest(flesh->parts, body->frames, normal, level, NULL);
    float lowest = pf_flesh_lowest(flesh->parts, body->frames, up, INFINITY, NULL);
    lowest = pf_flesh_lowest(flesh->parts + 1, body->frames, up, lowest, NULL);
    bool is_placed = body->character->mesh_count || fabsf(lowest) < 0.25f * body->leg;
    bool strides = body->character->mesh_count && lowest < 0 &&
                   lowest < pf_body_middle(body, body->frames, PF_UPPER_LEG).y - 0.8f * body->leg;
    flesh->floor = (body->stands ? is_placed : strides) && isfinite(lowest) ? lowest : 0;
}

static void move_into_joints(const survey *in, pf_flesh_part *part)
{
    for (pf_outline *outline = part->outlines; outline; outline = outline->next) {
        pf_transform frame = in->body->frames[outline->joint],
                     other = in->body->frames[outline->other];
        pf_quat inward = pf_quat_inverse(other.rotation);
        outline->inner.translation =
            pf_quat_rotate(inward, pf_vec3_sub(frame.translation, other.translation));
        outline->inner.rotation = pf_quat_mul(inward, frame.rotation);
        for (pf_vec3 *point = outline->points; point < outline->points + outline->count; point++) {
            if (part->pivot >= 0)
                part->radius =
                    pf_max(pf_vec3_distance(*point, place(in, part->pivot)), part->radius);
            *point = pf_quat_rotate(pf_quat_inverse(frame.rotation),
                                    pf_vec3_sub(*point, frame.translation));
            outline->radius = pf_max(pf_vec3_length(*point), outline->radius);
        }
    }
    part->pivot = part->outlines ? part->pivot : -1;
    if (part->pivot < 0)
        return;
    part->anchor = live_joint_over(in, part->pivot);
    part->tether = pf_vec3_distance(place(in, part->anchor), place(in, part->pivot));
}

static bool make_outlines(const survey *in)
{
    pf_flesh_part *parts = in->flesh->parts;
    if (!include_all(in))
        return false;
    for (int part = 0; part < in->flesh->part_count; part++)
        for (pf_outline *outline = parts[part].outlines; outline; outline = outline->next) {
            if (!(outline->points = PF_NEW(in->owner, pf_vec3, outline->count)))
                return false;
            outline->count = 0;
        }
    bool whole = include_all(in);
    for (int part = 0; part < in->flesh->part_count; part++) {
        move_into_joints(in, &parts[part]);
        for (pf_outline *outline = parts[part].outlines; whole && outline; outline = outline->next)
            whole = make_map(in, outline);
    }
    return whole;
}

static bool deform_meshes(const survey *in, pf_arena *owner)
{
    const pf_character *character = in->body->character;
    pf_mat4 *model = PF_NEW(owner, pf_mat4, in->skeleton->joint_count);
    if (!model)
        return false;
    pf_skeleton_model_matrices(in->skeleton, in->body->reference, model);
    for (int m = 0; m < character->mesh_count; m++) {
        const pf_mesh *mesh = &character->meshes[m];
        pf_vec3 *points = in->points[m] = PF_NEW(owner, pf_vec3, mesh->vertex_count);
        if (!points)
            return false;
        pf_mesh_deform(character, mesh, in->body->reference, model, points, NULL);
        for (int i = 0; i < mesh->vertex_count; i++)
            points[i] = pf_quat_rotate(in->body->to_stage, points[i]);
    }
    return true;
}

static float lowest_at_rest(const survey *in)
{
    const pf_character *character = in->body->character;
    float lowest = INFINITY;
    for (int m = 0; m < character->mesh_count; m++)
        for (int i = 0; i < character->meshes[m].vertex_count; i++)
            lowest = pf_min(in->points[m][i].y, lowest);
    return lowest;
}

bool pf_flesh_measure(pf_flesh *flesh, const pf_transfer *transfer, pf_arena *owner)
{
    const pf_body *body = transfer->to;
    const pf_skeleton *skeleton = &body->character->skeleton;
    float ankle = body->frames[body->humanoid.tips[0]].translation.y;
    survey in = {flesh,
                 transfer,
                 body,
                 skeleton,
                 PF_NEW(owner, fleshed_joint, skeleton->joint_count),
                 PF_NEW(owner, pf_vec3 *, body->character->mesh_count),
                 owner,
                 body->stands ? ankle + HEM * body->leg : -INFINITY,
                 SHIN};
    *flesh = (pf_flesh){
        .parts = PF_NEW(owner, pf_flesh_part, PF_FLESH_DANGLERS + skeleton->joint_count)};
    if (!flesh->parts || !in.joints || !in.points || !deform_meshes(&in, owner))
        return false;
    in.shin += pf_clamp((ankle - lowest_at_rest(&in)) / body->leg, 0, 0.5f);
    describe_joints(&in);
    find_parts(&in);
    if (!make_outlines(&in))
        return false;
    find_floor(&in);
    return true;
}
