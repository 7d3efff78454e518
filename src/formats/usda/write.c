#include "formats/usda/usda.h"

#include "base/number.h"

#define AXIS_TOLERANCE 1e-5f
#define CENTIMETRE 0.01

static bool is_z_up(const pf_character *character)
{
    return pf_quat_angle_between(character->to_y_up, PF_FROM_Z_UP) < AXIS_TOLERANCE;
}

/* The stage is in centimetres, since Maya before 2026 takes every stage to be. A character with no
 * unit keeps its numbers, which are called metres as in glTF. */
static void write_layer(const pf_usda *usda)
{
    const pf_export *job = usda->job;
    double unit = pf_scene_unit(job->scene);
    pf_text_format(usda->out,
                   "#usda 1.0\n(\n    defaultPrim = \"%s\"\n    metersPerUnit = %s\n"
                   "    upAxis = \"%s\"\n",
                   usda->root, pf_double_text(unit > 0 ? CENTIMETRE : 1).text,
                   is_z_up(usda->character) ? "Z" : "Y");
    pf_text_format(usda->out,
                   "    timeCodesPerSecond = %s\n    framesPerSecond = %s\n"
                   "    startTimeCode = 0\n    endTimeCode = %d\n)\n",
                   pf_double_text(job->fps).text, pf_double_text(job->fps).text,
                   pf_max_int(job->frame_count - 1, 0));
}

static void open_root(const pf_usda *usda)
{
    pf_quat upright = usda->character->to_y_up;
    pf_text_format(usda->out, "\ndef SkelRoot \"%s\" (kind = \"component\")\n{", usda->root);
    float scale = (float)(pf_scene_unit(usda->job->scene) / CENTIMETRE);
    bool scales = scale > 0 && scale != 1;
    bool turns = !is_z_up(usda->character) &&
                 pf_quat_angle_between(upright, PF_QUAT_IDENTITY) >= AXIS_TOLERANCE;
    if (turns) {
        pf_text_add(usda->out, "\n    quatf xformOp:orient = ");
        pf_usda_rotation(usda->out, 0, upright);
    }
    if (scales) {
        pf_text_add(usda->out, "\n    float3 xformOp:scale = ");
        pf_usda_vector(usda->out, 0, (pf_vec3){scale, scale, scale});
    }
    if (turns || scales)
        pf_text_format(usda->out, "\n    uniform token[] xformOpOrder = [%s%s%s]\n",
                       turns ? "\"xformOp:orient\"" : "", turns && scales ? ", " : "",
                       scales ? "\"xformOp:scale\"" : "");
}

static bool is_drawn(const pf_scene *scene, const pf_mesh *mesh)
{
    bool empty = mesh->topology == PF_TRIANGLES ? !mesh->index_count : !mesh->vertex_count;
    return !empty && !pf_scene_mesh_is_hidden(scene, mesh);
}

static pf_status write_all(pf_usda *usda, pf_error *error)
{
    pf_status status = pf_usda_name(usda, error);
    if (status != PF_OK)
        return status;
    if (!pf_usda_bind(usda))
        return pf_fail_memory(error);
    write_layer(usda);
    open_root(usda);
    for (int i = 0; i < usda->skeleton_count; i++)
        pf_usda_write_skeleton(usda, i);
    if (!pf_usda_write_animation(usda))
        return pf_fail_memory(error);
    for (int i = 0; i < usda->character->mesh_count; i++)
        if (is_drawn(usda->job->scene, &usda->character->meshes[i]) && !pf_usda_write_mesh(usda, i))
            return pf_fail_memory(error);
    if (usda->character->material_count && !pf_usda_write_materials(usda))
        return pf_fail_memory(error);
    pf_text_add(usda->out, "}\n");
    status = pf_text_flush(usda->out, error);
    return status == PF_OK ? pf_usda_save_images(usda, error) : status;
}

pf_status pf_usda_write(const pf_export *job, pf_text *out, pf_error *error)
{
    pf_usda usda = {job, job->scene->character, pf_arena_create(), .out = out};
    pf_status status = usda.scratch ? write_all(&usda, error) : pf_fail_memory(error);
    pf_shared_release(usda.scratch);
    return status;
}
