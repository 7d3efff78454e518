/* Damaged files are refused with a message, or else play. The sanitizers watch for the rest. */
#include "support/check.h"

#include "robustness/seeds.h"

#include <stdlib.h>
#include <string.h>

enum {
    CORRUPTIONS = 300
};

/* The copy has exactly `size` bytes, so that reading past them is caught. */
static void try_bytes(const seed *each, const char *bytes, size_t size)
{
    char *copy = malloc(size ? size : 1);
    assert_non_null(copy);
    memcpy(copy, bytes, size);
    pf_error error = {0};
    pf_scene *scene = NULL;
    pf_status status = each->parser->read(copy, size, &scene, &error);
    free(copy);
    if (status == PF_OK)
        assert_ok(play_scene(scene, &error));
    else if (scene || !error.message[0] || error.status != status || status == PF_NO_MEMORY)
        fail_msg("%s, as %zu bytes: status %d, \"%s\"", each->path, size, status, error.message);
    pf_scene_destroy(scene);
}

static void truncate_everywhere(const seed *each)
{
    pf_scene_destroy(seed_scene(each));
    for (size_t size = 0; size < each->size; size++)
        try_bytes(each, each->bytes, size);
}

static void corrupt_here_and_there(const seed *each)
{
    static const char replacements[] = "0129-e., \n\"\0\xff";
    char *bytes = malloc(each->size);
    assert_non_null(bytes);
    uint64_t random = each->size;
    for (int i = 0; i < CORRUPTIONS; i++) {
        memcpy(bytes, each->bytes, each->size);
        size_t place = (size_t)random_between(&random, 0, (float)each->size - 1);
        bytes[place] = replacements[(int)random_between(&random, 0, sizeof replacements - 1)];
        try_bytes(each, bytes, each->size);
    }
    free(bytes);
}

TEST(truncation_at_any_byte_is_safe)
{
    for_each_seed(truncate_everywhere);
}

TEST(a_wrong_byte_is_safe)
{
    for_each_seed(corrupt_here_and_there);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truncation_at_any_byte_is_safe),
        cmocka_unit_test(a_wrong_byte_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
