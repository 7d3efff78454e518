/* cmocka, with comparisons that fail on NaN, and the files that tests need. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <posefield/posefield.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_vec3_near(actual, x, y, z, tolerance)                                               \
    check_vec3_near(actual, (pf_vec3){x, y, z}, tolerance, __FILE__, __LINE__)
#define assert_same_point(actual, expected, tolerance)                                             \
    check_vec3_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_same_rotation(actual, expected, radians)                                            \
    check_rotation_near(actual, expected, radians, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* For a call that was given `&error`. */
#define assert_ok(call) check_ok(call, &error, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_vec3_near(pf_vec3 actual, pf_vec3 expected, double tolerance, const char *file,
                     int line);
void check_rotation_near(pf_quat actual, pf_quat expected, double radians, const char *file,
                         int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_ok(pf_status status, const pf_error *error, const char *file, int line);

/* These paths last until the program ends. */
const char *scratch_path(const char *name); /* in a folder that is removed then */
const char *scratch_file(const char *name, const char *contents);
const char *corpus_path(const char *name); /* skips the test without POSEFIELD_CORPUS */

/* Evenly spread from `low` to `high`, and the same for the same seed everywhere. */
float random_between(uint64_t *seed, float low, float high);
pf_quat random_rotation(uint64_t *seed);

#endif
