/* A stopwatch for benchmarks. Define _POSIX_C_SOURCE as 199309L or later before any include. */
#ifndef GF2_1223_TIMING_H
#define GF2_1223_TIMING_H

#include <stdlib.h>
#include <time.h>

/* Does its work so many times. */
typedef void gf2_1223_workload(long times);

typedef struct {
    double median;
    double spread; /* the interquartile range, as a share of the median */
} gf2_1223_time_summary;

static inline double gf2_1223_now_ns(void)
{
#ifdef CLOCK_MONOTONIC
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
#else
    return (double)clock() * 1e9 / CLOCKS_PER_SEC;
#endif
}

/* The nanoseconds that the work takes once, averaged over so many times. */
static inline double gf2_1223_sample_ns(gf2_1223_workload *work, long times)
{
    const double start = gf2_1223_now_ns();

    work(times);
    return (gf2_1223_now_ns() - start) / (double)times;
}

/* How many times fill a sample: long enough for the clock, too short for the machine to drift. */
static inline long gf2_1223_sample_size(gf2_1223_workload *work)
{
    const double sample_ns = 1e6;
    const long most = 1L << 24;
    long times = 1;

    work(1);
    while (times < most && gf2_1223_sample_ns(work, times) * (double)times < sample_ns) {
        times *= 2;
    }
    return times;
}

#ifdef __GNUC__
#define GF2_1223_CHAIN_CYCLES 8

/* Takes GF2_1223_CHAIN_CYCLES cycles each time, at whatever frequency the core now runs: every
 * addition waits for the one before, and the compiler may not merge them. */
static inline void gf2_1223_timed_chain(long times)
{
    unsigned long sum = 0;
    unsigned long step = 1;

#define GF2_1223_LINK() \
    sum += step; \
    __asm__ __volatile__("" : "+r"(sum), "+r"(step))
    while (times-- > 0) {
        GF2_1223_LINK();
        GF2_1223_LINK();
        GF2_1223_LINK();
        GF2_1223_LINK();
        GF2_1223_LINK();
        GF2_1223_LINK();
        GF2_1223_LINK();
        GF2_1223_LINK();
    }
#undef GF2_1223_LINK
}
#endif

static inline int gf2_1223_compare_samples(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;

    return (a > b) - (a < b);
}

/* Sorts the samples. */
static inline gf2_1223_time_summary gf2_1223_summarise(double *samples, size_t count)
{
    gf2_1223_time_summary summary;

    qsort(samples, count, sizeof *samples, gf2_1223_compare_samples);
    summary.median = samples[count / 2];
    summary.spread = (samples[count * 3 / 4] - samples[count / 4]) / summary.median;
    return summary;
}

#endif
