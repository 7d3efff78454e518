/* The fuzzers' seeds, for sweeps that try something on each. */
#ifndef TESTS_ROBUSTNESS_SEEDS_H
#define TESTS_ROBUSTNESS_SEEDS_H

#include "fuzz/parsers.h"

typedef struct seed {
    const parser *parser;
    const char *path;
    const char *bytes;
    size_t size;
} seed;

/* Visits them in a scratch folder, which it makes the current one. */
void for_each_seed(void (*visit)(const seed *seed));

/* Fails the test unless the seed is read. */
pf_scene *seed_scene(const seed *each);

#endif
