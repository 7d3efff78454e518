#include "bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static const double run_seconds = 5e-4; /* short enough to fall between interruptions */
static const double row_seconds = 0.25;
static const int fewest_rounds = 3;

typedef struct contender {
    bench_job job;
    pf_lanes lanes;
    int calls, turn;
    double *best;
} contender;

double bench_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Runs grow until they are long enough to time. */
static void run_once(contender *each)
{
    if (each->job.lanes)
        *each->job.lanes = each->lanes;
    double start = bench_now();
    for (int call = 0; call < each->calls; call++)
        each->job.run(each->job.context, each->turn++);
    double seconds = bench_now() - start;
    if (seconds < run_seconds / 2) {
        each->calls *= 2;
        *each->best = 0;
    } else if (*each->best == 0 || seconds / each->calls < *each->best) {
        *each->best = seconds / each->calls;
    }
}

bench_times bench_measure(bench_job ours, bench_job baseline)
{
    bench_times times = {0};
    contender contenders[BENCH_SETS + 1];
    int count = 0;
    pf_lanes best = pf_lanes_best();
    for (pf_lanes lanes = ours.lanes ? PF_LANES_BASE : best; lanes <= best; lanes++)
        contenders[count++] = (contender){ours, lanes, 1, 0, &times.ours[lanes]};
    if (baseline.run)
        contenders[count++] = (contender){baseline, best, 1, 0, &times.baseline};

    double end = bench_now() + row_seconds;
    for (int round = 0; round < fewest_rounds || bench_now() < end; round++)
        for (int i = 0; i < count; i++)
            do
                run_once(&contenders[i]);
            while (*contenders[i].best == 0);
    return times;
}

bench_times bench_mean(const bench_times *times, int count)
{
    bench_times mean = {{1, 1, 1}, 1};
    for (int i = 0; i < count; i++) {
        mean.baseline *= pow(times[i].baseline, 1.0 / count);
        for (int set = 0; set < BENCH_SETS; set++)
            mean.ours[set] *= pow(times[i].ours[set], 1.0 / count);
    }
    return mean;
}

static void print_seconds(double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    int unit = 0;
    for (; seconds < 1 && unit < 3; unit++)
        seconds *= 1000;
    printf(" %6.1f %-2s", seconds, units[unit]);
}

void bench_print(const char *work, bench_times times)
{
    pf_lanes best = pf_lanes_best();
    printf("  %-50s", work);
    for (int set = (int)best; set >= 0; set--) {
        if (times.ours[set] == 0)
            continue;
        printf(" | %s", pf_lanes_name((pf_lanes)set));
        print_seconds(times.ours[set]);
        if (times.baseline > 0)
            printf(" %5.1fx", times.baseline / times.ours[set]);
    }
    if (times.baseline > 0) {
        printf(" | baseline");
        print_seconds(times.baseline);
    }
    printf("\n");
    fflush(stdout);
}

void bench_row(const char *work, bench_job ours)
{
    bench_print(work, bench_measure(ours, (bench_job){0}));
}
