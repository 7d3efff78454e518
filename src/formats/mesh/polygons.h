/* A mesh as OBJ, PLY and STL hold it, on its way to being a character of one joint. */
#ifndef PF_FORMATS_MESH_POLYGONS_H
#define PF_FORMATS_MESH_POLYGONS_H

#include "base/array.h"
#include "base/lines.h"
#include "base/number.h"
#include "formats/format.h"

enum {
    PF_MAX_POINTS = 1 << 24,  /* so that a float holds each one's number */
    PF_MAX_CORNERS = 1 << 27, /* of all faces together */
    PF_MAX_MESH_MATERIALS = 4096
};

/* Numbers from 0; the last two may be -1. */
typedef struct pf_corner {
    int point, uv, normal;
} pf_corner;

typedef struct pf_corner_shading {
    int uv, normal;
} pf_corner_shading;

/* Faces in a row that are alike. A scan's triangles are all one run. */
typedef struct pf_face_run {
    int first, end; /* their corners */
    int sides;      /* of each */
    int material;   /* of the character, or -1 */
} pf_face_run;

typedef struct pf_uv {
    float u, v; /* from the image's bottom left, as these formats have it */
} pf_uv;

typedef struct pf_polygons {
    const pf_source *source;
    pf_character *character; /* readers add its materials and images */
    PF_ARRAY(pf_vec3) points;
    PF_ARRAY(pf_vec3) colors; /* of the first points: sRGB, up to 1 or to 255 */
    PF_ARRAY(pf_vec3) normals;
    PF_ARRAY(pf_uv) uvs;
    PF_ARRAY(int) corners;                /* each one's point */
    PF_ARRAY(pf_corner_shading) shadings; /* of the first corners; the rest have neither */
    PF_ARRAY(pf_face_run) runs;
} pf_polygons;

/* `parse` fills the polygons, with every corner's numbers in range. */
pf_status pf_polygons_read(const pf_source *source,
                           pf_status parse(pf_polygons *polygons, pf_error *error), pf_scene *scene,
                           pf_error *error);

/* Checks that a point is finite, and that the limit allows it as number `index`. */
static inline pf_status pf_point_check(const double xyz[3], int index, pf_error *error)
{
    if (!(fabs(xyz[0]) <= PF_LARGEST_VALUE && fabs(xyz[1]) <= PF_LARGEST_VALUE &&
          fabs(xyz[2]) <= PF_LARGEST_VALUE))
        return pf_fail(error, PF_INVALID, "a coordinate is not a number, or is past 1e18");
    return index < PF_MAX_POINTS
               ? PF_OK
               : pf_fail(error, PF_LIMIT, "is past the limit of 16,777,216 vertices");
}

/* These check the limits, and that a point is finite. A face has the corners since the last one. */
pf_status pf_polygons_add_point(pf_polygons *polygons, const double xyz[3], pf_error *error);
pf_status pf_polygons_add_any_corner(pf_polygons *polygons, pf_corner corner, pf_error *error);
pf_status pf_polygons_end_face(pf_polygons *polygons, int material, pf_error *error);

/* The same, without a call for most corners of a scan. */
static inline pf_status pf_polygons_add_corner(pf_polygons *polygons, pf_corner corner,
                                               pf_error *error)
{
    if (corner.uv >= 0 || corner.normal >= 0 ||
        polygons->corners.count >= pf_min_int(polygons->corners.capacity, PF_MAX_CORNERS))
        return pf_polygons_add_any_corner(polygons, corner, error);
    polygons->corners.items[polygons->corners.count++] = corner.point;
    return PF_OK;
}

/* Gives a shading to each corner so far. False if memory runs out. */
bool pf_polygons_shade_corners(pf_polygons *polygons);

/* Unknown keywords are passed over, but one with a no-break space or such in it may hide data. */
pf_status pf_keyword_check(pf_span word, pf_error *error);

/* Appends a plain one to the character. */
pf_status pf_polygons_add_material(pf_polygons *polygons, pf_span name, pf_error *error);

/* Gives a material the base colour of an image that the file `from` names, or else warns. */
pf_status pf_polygons_add_texture(pf_polygons *polygons, const char *from, pf_span name,
                                  pf_material *material, pf_error *error);

#endif
