/* The libFuzzer target for the parser named FUZZED_PARSER. Besides not crashing, a refusal must
 * have a message, and whatever is accepted must play and be written as a file that reads back. */
#include "fuzz/parsers.h"

#include "base/array.h"
#include "base/error.h"

#include <posefield/export.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Longer performances are sound, but would take up the fuzzer's time. */
static const double LONGEST_EXPORT_SECONDS = 4;

static void require(bool holds, const char *what, const pf_error *error)
{
    if (holds)
        return;
    fprintf(stderr, "%s: %s\n", what, error->message);
    abort();
}

static bool is_short(const pf_scene *scene)
{
    double seconds = scene->duration;
    for (int i = 0; i < scene->clip_count; i++)
        seconds = fmax(seconds, fmax(scene->clips[i].clip->end, -scene->clips[i].clip->start));
    return seconds <= LONGEST_EXPORT_SECONDS;
}

static void write_and_read_back(const pf_scene *scene, size_t choice)
{
    static const char *const outputs[] = {"out.posefield", "out.keys", "out.glb",
                                          "out.bvh",       "out.gltf", "out.usda"};
    const char *path = outputs[choice % PF_COUNT(outputs)];
    pf_error error = {0};
    pf_scene *again = NULL;
    if (pf_scene_export(scene, path, NULL, NULL, &error) != PF_OK)
        require(error.message[0], "an export failed in silence", &error);
    else if (strcmp(path, "out.usda") != 0)
        require(pf_scene_load(path, NULL, &again, &error) == PF_OK, "unreadable output", &error);
    pf_scene_destroy(again);
    unlink(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const parser *chosen = &parsers[PF_FIND_NAMED(parsers, parser_count, FUZZED_PARSER)];
    pf_error error = {0};
    pf_scene *scene = NULL;
    if (chosen->read((const char *)bytes, size, &scene, &error) != PF_OK) {
        require(error.message[0] && !scene, "a refusal was silent or left a scene", &error);
        return 0;
    }
    require(play_scene(scene, &error) == PF_OK, "it does not play", &error);
    if (is_short(scene))
        write_and_read_back(scene, size);
    pf_scene_destroy(scene);
    return 0;
}
