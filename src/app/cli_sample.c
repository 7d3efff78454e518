/* posefield sample: which moments to print. */
#include "app/cli.h"
#include "app/pose_printer.h"
#include "formats/tables.h"

typedef struct sample_job {
    pf_cli *cli;
    const pf_scene *scene;
    pf_live_control *controls;
    const pf_path *rows; /* from --path */
    pf_pose_printer *printer;
} sample_job;

static pf_status held_ball(pf_cli *cli, const pf_control *control, pf_path **path, pf_error *error)
{
    const pf_number_list *at = &cli->options->at;
    pf_vec3 point = {(float)at->items[0], (float)at->items[1],
                     at->count == 3 ? (float)at->items[2] : 0};
    if (control->dimensions == 2 && point.z != 0)
        return pf_cli_misuse(cli, error, "control \"%s\" is 2D, so --at takes X,Y", control->name);
    *path = pf_path_create(1, NULL, &point);
    return *path ? PF_OK : pf_fail_memory(error);
}

static pf_status move_ball(sample_job *sampler, pf_error *error)
{
    pf_cli *cli = sampler->cli;
    int index;
    pf_status status = pf_cli_control(cli, sampler->scene, &index, error);
    if (status != PF_OK)
        return status;
    const pf_control *control = &sampler->scene->controls[index];
    const char *file = cli->options->path;
    pf_path *path = NULL;
    status = file ? pf_path_load(file, control->dimensions, &path, error)
                  : held_ball(cli, control, &path, error);
    if (status != PF_OK)
        return status;
    sampler->controls[index].path = path;
    sampler->rows = file ? path : NULL;
    return pf_shared_adopt(cli->scratch, path) ? PF_OK : pf_fail_memory(error);
}

static pf_status print_moment(const sample_job *sampler, double time, pf_error *error)
{
    pf_moment moment = {.time = time, .controls = sampler->controls, .past_is_unchanged = true};
    return pf_pose_printer_write(sampler->printer, &moment, &sampler->cli->out, error);
}

/* A failure of standard output ends the loop, and is reported when the command returns. */
static bool can_go_on(const sample_job *sampler, pf_status status)
{
    return status == PF_OK && !sampler->cli->out.failure;
}

static pf_status print_times(const sample_job *sampler, const double *times, int count,
                             pf_error *error)
{
    const pf_number_list *range = &sampler->cli->options->range;
    pf_status status = PF_OK;
    for (int i = 0; i < count && can_go_on(sampler, status); i++)
        if (!range->count || (times[i] >= range->items[0] && times[i] <= range->items[1]))
            status = print_moment(sampler, times[i], error);
    return status;
}

static pf_status print_frames(const sample_job *sampler, pf_error *error)
{
    double duration =
        sampler->rows ? pf_path_end(sampler->rows) : pf_scene_duration(sampler->scene);
    pf_frames frames = {0};
    pf_status status =
        pf_cli_frames(sampler->cli, duration, pf_scene_fps(sampler->scene), &frames, error);
    for (int i = 0; i < frames.count && can_go_on(sampler, status); i++)
        status = print_moment(sampler, (frames.first + i) / frames.fps, error);
    return status;
}

static pf_status print_all(const sample_job *sampler, pf_error *error)
{
    const pf_options *options = sampler->cli->options;
    if (PF_GIVEN(options, TIME))
        return print_times(sampler, options->time.items, options->time.count, error);
    if (sampler->rows && !PF_GIVEN(options, FPS))
        return print_times(sampler, sampler->rows->times, sampler->rows->count, error);
    if (PF_GIVEN(options, AT) && !PF_GIVEN(options, FPS) && !PF_GIVEN(options, RANGE))
        return print_moment(sampler, 0, error);
    return print_frames(sampler, error);
}

pf_status pf_cli_sample(pf_cli *cli, pf_error *error)
{
    const pf_options *options = cli->options;
    if (PF_GIVEN(options, TIME) && PF_GIVEN(options, FPS))
        return pf_cli_misuse(cli, error, "give --time or --fps, not both");
    pf_scene *scene;
    pf_status status = pf_cli_load(cli, options->files.items[0], &scene, error);
    if (status != PF_OK)
        return status;
    sample_job sampler = {.cli = cli,
                          .scene = scene,
                          .controls = PF_NEW(cli->scratch, pf_live_control, scene->control_count),
                          .printer = pf_pose_printer_create(cli->scratch, scene, options->bounds)};
    if (!sampler.controls || !sampler.printer)
        return pf_fail_memory(error);
    if (PF_GIVEN(options, AT) || PF_GIVEN(options, PATH))
        status = move_ball(&sampler, error);
    return status == PF_OK ? print_all(&sampler, error) : status;
}
