#include "formats/format.h"

#include "author/edit/rig_change.h"
#include "base/array.h"
#include "formats/guard.h"
#include "platform/file.h"
#include "platform/filename.h"

#include <stdlib.h>
#include <string.h>

static pf_status read_text(const pf_source *source, pf_scene *scene, pf_error *error)
{
    pf_reader *read = source->options->text_is_polyline ? pf_polyline_read : pf_keys_read;
    return read(source, scene, error);
}

const pf_format pf_formats[] = {
    {".posefield", "scene", pf_scene_file_read, pf_scene_file_write},
    {".keys", "timed keyframes", pf_keys_read, pf_keys_write},
    {".txt", "timed keyframes, or a polyline", read_text, pf_keys_write},
    {".glb", "binary glTF", pf_gltf_read, pf_glb_write},
    {".gltf", "glTF", pf_gltf_read, pf_gltf_write},
    {".vrm", "VRM avatar", pf_gltf_read, NULL},
    {".vrma", "VRM animation", pf_gltf_read, NULL},
    {".bvh", "BVH motion capture", pf_bvh_read, pf_bvh_write},
    {".fbx", "FBX", pf_fbx_read, pf_fbx_write},
    {".anim", "Maya animation curves", NULL, pf_anim_write},
    {".dae", "COLLADA", pf_import_read, NULL},
    {".obj", "OBJ mesh", pf_obj_read, pf_obj_write},
    {".ply", "PLY mesh", pf_ply_read, NULL},
    {".stl", "STL mesh", pf_stl_read, NULL},
    {".usda", "USD with UsdSkel", NULL, pf_usda_write},
    {".puppet", "cooked scene, for games", NULL, pf_puppet_write},
    {".html", "live puppet on a web page", NULL, pf_html_write},
};
const int pf_format_count = PF_COUNT(pf_formats);

const pf_format *pf_format_find(const char *path)
{
    for (int i = 0; i < pf_format_count; i++)
        if (pf_filename_has_extension(path, pf_formats[i].extension))
            return &pf_formats[i];
    return NULL;
}

pf_status pf_format_choose(const char *path, pf_access access, const pf_format **format,
                           pf_error *error)
{
    bool writing = access == PF_WRITING;
    const pf_format *found = pf_format_find(path);
    if (found && (writing ? found->write != NULL : found->read != NULL)) {
        *format = found;
        return PF_OK;
    }
    if (found && found->write == pf_puppet_write)
        return pf_fail(error, PF_UNSUPPORTED,
                       "%s: a cooked puppet is only for games, info and sample; use the scene that "
                       "it was made from",
                       path);
    char list[128] = "";
    for (int i = 0, used = 0; i < pf_format_count; i++)
        if (writing ? pf_formats[i].write != NULL : pf_formats[i].read != NULL)
            used +=
                snprintf(list + used, sizeof list - (size_t)used, " %s", pf_formats[i].extension);
    return pf_fail(error, PF_UNSUPPORTED,
                   "%s: cannot %s this kind of file; the name must end in one of%s", path,
                   writing ? "write" : "read", list);
}

typedef struct file_reporter {
    const char *path;
    const pf_reporter *outer;
} file_reporter;

static void warn_with_path(void *context, const char *message)
{
    const file_reporter *reporter = context;
    pf_warn(reporter->outer, "%s: %s", reporter->path, message);
}

static void pass_on_progress(void *context, double fraction)
{
    const file_reporter *reporter = context;
    pf_progress(reporter->outer, fraction);
}

/* Scenes and keyframe files embed or name their character. Any other file is the character. */
static bool names_its_character(const pf_format *format, const pf_load_options *options)
{
    if (format->read == read_text)
        return !options->text_is_polyline;
    return format->read == pf_scene_file_read || format->read == pf_keys_read;
}

static pf_status fill_scene(const pf_format *format, const pf_source *source, pf_scene *scene,
                            pf_error *error)
{
    scene->name = pf_filename_stem(scene->arena, source->path);
    if (!scene->name)
        return pf_fail_memory(error);
    pf_status status = format->read(source, scene, error);
    if (status != PF_OK)
        return status;
    if (source->options->unit > 0)
        scene->unit = source->options->unit;
    scene->up |= source->options->z_up;
    bool is_character = !names_its_character(format, source->options);
    if ((is_character || source->options->nesting > 0) &&
        !pf_input_note_source(scene->character->arena, scene, PF_ROLE_CHARACTER))
        return pf_fail_memory(error);
    if (scene->character_path || !is_character)
        return PF_OK;
    scene->character_path = pf_filename_resolve(scene->arena, NULL, source->path);
    return scene->character_path ? PF_OK : pf_fail_memory(error);
}

/* Takes the source's bytes, which are from malloc. */
static pf_status load_bytes(const pf_format *format, pf_source source, bool is_on_disk,
                            pf_scene **scene, pf_error *error)
{
    pf_arena *owner = pf_arena_create();
    if (!owner)
        free((char *)source.bytes);
    bool is_owned = owner && pf_arena_adopt_memory(owner, (char *)source.bytes, source.size + 1);
    source.owner = owner;
    pf_load_options options = source.options ? *source.options : (pf_load_options){0};
    file_reporter reporter = {source.path, source.options ? &source.options->reporter : NULL};
    options.reporter = (pf_reporter){warn_with_path, pass_on_progress, &reporter};
    source.options = &options;

    pf_scene *loaded = is_owned ? pf_scene_create() : NULL;
    bool started = loaded && pf_known_files_start(loaded, source.path,
                                                  is_on_disk ? source.bytes : NULL, source.size);
    pf_status status = started ? fill_scene(format, &source, loaded, error) : pf_fail_memory(error);
    pf_shared_release(owner); /* so that preparing can have the file's memory */
    if (status == PF_OK)
        status = pf_scene_prepare(loaded, error);
    if (status == PF_OK && format->read == pf_scene_file_read)
        pf_scene_report_faults(loaded, &options.reporter);
    if (status != PF_OK) {
        pf_scene_destroy(loaded);
        return pf_fail_within(error, status, "%s", source.path);
    }
    *scene = loaded;
    return PF_OK;
}

pf_status pf_scene_load(const char *path, const pf_load_options *options, pf_scene **scene,
                        pf_error *error)
{
    const pf_format *format;
    char *bytes = NULL;
    size_t size;
    pf_status status = pf_format_choose(path, PF_READING, &format, error);
    if (status == PF_OK)
        status = pf_file_read(path, &bytes, &size, error);
    if (status == PF_OK)
        status = load_bytes(format, (pf_source){path, bytes, size, .options = options}, true, scene,
                            error);
    return status;
}

pf_status pf_scene_load_memory(const char *path, const void *bytes, size_t size,
                               const pf_load_options *options, pf_scene **scene, pf_error *error)
{
    const pf_format *format;
    pf_status status = pf_format_choose(path, PF_READING, &format, error);
    if (status != PF_OK)
        return status;
    if (size > PF_MAX_FILE_BYTES)
        return pf_fail(error, PF_LIMIT, "%s: is larger than the limit of 1 GiB a file", path);
    char *terminated = malloc(size + 1);
    if (!terminated)
        return pf_fail_memory(error);
    if (size)
        memcpy(terminated, bytes, size);
    terminated[size] = '\0';
    return load_bytes(format, (pf_source){path, terminated, size, .options = options}, false, scene,
                      error);
}
