/* Timing and printing for the benchmarks.
 *
 * To add a group of rows, write NAME_bench.c here with `void bench_NAME(pf_arena *scratch)`.
 * `scratch` is a shared object that is released afterwards. `posefield-bench NAME...` runs those
 * groups. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include "base/arena.h"
#include "runtime/math/lanes.h"

enum {
    BENCH_SETS = PF_LANES_AVX512 + 1
};

/* Does the work once. `turn` counts the calls, to vary the input with. */
typedef struct bench_job {
    void (*run)(void *context, int turn);
    void *context;
    pf_lanes *lanes; /* what to set to force an instruction set, usually &pose->lanes; or NULL */
} bench_job;

/* Seconds a call: the best of many short runs, interleaved so that all meet the same machine. */
typedef struct bench_times {
    double ours[BENCH_SETS]; /* 0 for a set that was not run */
    double baseline;         /* 0 without one */
} bench_times;

/* Times `ours` with each instruction set, beside `baseline`, whose `run` may be NULL. */
bench_times bench_measure(bench_job ours, bench_job baseline);

/* The geometric mean of several measurements. */
bench_times bench_mean(const bench_times *times, int count);

void bench_print(const char *work, bench_times times);

/* Measures and prints work that has no baseline. */
void bench_row(const char *work, bench_job ours);

double bench_now(void); /* seconds */

#endif
