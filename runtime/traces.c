/* Gives a call its secrets, compares its traces, and finds where two of them part. */
#if !defined(__x86_64__) || !defined(__LP64__) || !defined(__linux__)
#error "Traces need x86-64 Linux. Elsewhere, `make secrets` checks constant time with valgrind."
#endif

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "traces.h"

#include "symbols.h"
#include "x86_tracing.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* A bundle without threads may not link them. */
#pragma weak pthread_create
#pragma weak pthread_join

/* Each call gets the first sets, and more until it has run enough instructions. */
enum {
    FIRST_SETS = 10,
    MOST_SETS = 32,
    ENOUGH_INSTRUCTIONS = 1 << 30,
    MOST_ALLOCATIONS = 256
};

typedef enum {
    NEUTRAL,
    VALID,
    OPPOSITE,
    OTHER_VALID,
    ZEROS,
    ONES,
    RANDOM,
    EQUAL,    /* random, but the same in each item */
    EXTREMES, /* each word is 0, small, all ones or random */
    /* These two give the items of a call different kinds. */
    OPPOSITES,
    MIXED
} secret_kind;

/* The rest are MIXED. */
static const secret_kind first_sets[FIRST_SETS] = {
    VALID, RANDOM, ZEROS, MIXED, NEUTRAL, OPPOSITES, ONES, EQUAL, EXTREMES, OTHER_VALID};

static struct {
    const char *level, *name;
    void (*call)(size_t);
    size_t index, items;
    unsigned set;
    uint64_t random;
} current;

/* Allocation number i of a call has the same address in each set. */
static struct {
    void *blocks[MOST_ALLOCATIONS];
    size_t sizes[MOST_ALLOCATIONS], used;
    int was_asked, refuses;
} heap;

void giveUp(const char *reason, const uint8_t *place)
{
    printf("\nconstant-time: NOT CHECKED. %s, %s: %s", current.level, current.name, reason);
    if (place != NULL) {
        print_place(place);
    }
    puts(".");
    exit(2);
}

static void *allocate(size_t size)
{
    const size_t i = heap.used++;

    if (i == MOST_ALLOCATIONS) {
        giveUp("it allocates too often", NULL);
    }
    if (heap.blocks[i] == NULL || heap.sizes[i] != size) {
        void *const other = malloc(size); /* first, so that another size shows in the trace */

        free(heap.blocks[i]);
        heap.blocks[i] = other, heap.sizes[i] = size;
    }
    if (heap.blocks[i] == NULL) {
        giveUp("there is too little memory", NULL);
    }
    return heap.blocks[i];
}

/* To the library. */
static void *lend(size_t size)
{
    heap.was_asked = 1;
    return heap.refuses ? NULL : allocate(size);
}

static void *lend_zeros(size_t count, size_t size)
{
    void *const block = lend(count * size);

    return block == NULL ? NULL : memset(block, 0, count * size);
}

static int read_stopped_clock(clockid_t clock, struct timespec *now)
{
    (void)clock;
    *now = (struct timespec){0, 0};
    return 0;
}

static int do_nothing(void)
{
    return 0;
}

static uint64_t draw(uint64_t *state)
{
    uint64_t bits = *state = *state * 6364136223846793005 + 1442695040888963407;

    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
    return bits ^ bits >> 32;
}

static void fill(uint8_t *item, size_t size, secret_kind kind)
{
    uint64_t same = current.set;

    for (size_t done = 0; done < size; done += 8) {
        const uint64_t random = draw(kind == EQUAL ? &same : &current.random);
        const uint64_t extremes[] = {0, random % 4, UINT64_MAX, random};
        uint64_t word = kind == EXTREMES ? extremes[random >> 62] : random;

        word = kind == ZEROS || kind == NEUTRAL ? 0 : kind == ONES ? UINT64_MAX : word;
        memcpy(item + done, &word, size - done < 8 ? size - done : 8);
    }
}

static secret_kind next_kind(void)
{
    const secret_kind kind = current.set < FIRST_SETS ? first_sets[current.set] : MIXED;

    if (kind == OPPOSITES) {
        return current.items++ % 2 ? OPPOSITE : VALID;
    }
    return kind == MIXED ? (secret_kind)(draw(&current.random) % OPPOSITES) : kind;
}

static void *make_secret(size_t count, size_t size, void (*make)(void *, unsigned))
{
    uint8_t *const items = allocate(count * size);

    for (size_t i = 0; i < count; i++) {
        const secret_kind kind = next_kind();

        if (make != NULL && kind <= OTHER_VALID) {
            make(memset(items + i * size, 0, size), kind);
        } else {
            fill(items + i * size, size, kind);
        }
    }
    return items;
}

/* Through a pointer, so that it is this very function that is called, and so not traced. */
void *traceSecret(size_t count, size_t size, void (*make)(void *item, unsigned which))
{
    void *(*volatile const untraced)(size_t, size_t, void (*)(void *, unsigned)) = make_secret;

    return untraced(count, size, make);
}

static digest run_set(unsigned set)
{
    current.random = current.set = set;
    current.items = heap.used = 0;
    return run_traced(current.call, current.index);
}

static int are_equal(digest a, digest b)
{
    return a.words[0] == b.words[0] && a.words[1] == b.words[1];
}

/* Returns a set whose trace is not that of set 0, or else 0. */
static unsigned find_other_trace(void)
{
    const digest first = run_set(0);
    const uint64_t length = trace.instructions;

    for (unsigned set = 1; set < MOST_SETS; set++) {
        if (set >= FIRST_SETS && set * length > ENOUGH_INSTRUCTIONS) {
            break;
        }
        if (!are_equal(run_set(set), first)) {
            if (!are_equal(run_set(0), first)) {
                giveUp("its trace varies even with the same secrets", NULL);
            }
            return set;
        }
    }
    return 0;
}

/* No trace is stored. Each round samples both more closely, where they parted in the last. */
static sample first_difference(unsigned set)
{
    static sample samples[2][SAMPLES];
    uint64_t skipped = 0;
    size_t i = 0;

    trace.stride = 1;
    while (trace.stride < 8 * trace.instructions) { /* none has more notes */
        trace.stride *= SAMPLES;
    }
    start_copying(1);
    while ((trace.stride /= SAMPLES) > 0) {
        for (unsigned side = 0; side < 2; side++) {
            trace.next_sample = samples[side], trace.end_of_samples = samples[side] + SAMPLES;
            trace.notes_to_go = skipped + trace.stride;

            const sample last = {run_set(side * set), NULL, "something"};

            while (trace.next_sample < trace.end_of_samples) {
                *trace.next_sample++ = last;
            }
        }
        for (i = 0; i < SAMPLES - 1 && are_equal(samples[0][i].so_far, samples[1][i].so_far); i++) {
            skipped += trace.stride;
        }
    }
    start_copying(0);
    return samples[0][i];
}

static void begin(const char *level, const char *name, void (*call)(size_t), size_t index)
{
    current.level = level, current.name = name, current.call = call, current.index = index;
    heap.was_asked = heap.refuses = 0;
    if (copies.entrance == NULL || distance(code[0], out) > AREA_BYTES / 4 ||
        copies.blocks > MOST_BLOCKS / 4 || copies.requests > MOST_REQUESTS / 4) {
        start_copying(0);
    }
}

int traceCall(const char *level, const char *name, void (*call)(size_t), size_t index)
{
    begin(level, name, call, index);

    unsigned set = find_other_trace();

    /* Without memory a call does without lanes. A long one would only repeat a short one's work. */
    if (set == 0 && heap.was_asked && trace.instructions < ENOUGH_INSTRUCTIONS / FIRST_SETS) {
        heap.refuses = 1;
        set = find_other_trace();
    }
    if (set != 0) {
        const sample found = first_difference(set);

        printf("\nconstant-time: FAILED. %s, %s: %s depends on a secret", level, name, found.what);
        if (found.place != NULL) {
            print_place(found.place);
        }
        puts(".");
    }
    return set == 0;
}

static void look_up(const uint8_t *secret)
{
    static volatile uint8_t table[2];

    table[*secret & 1] = table[0];
}

static void leak_on_purpose(size_t size)
{
    void (*volatile const indirect)(const uint8_t *) = look_up;

    indirect(traceSecret(1, size, NULL));
}

void traceStart(void)
{
    stand_in_for((any_function *)make_secret, (any_function *)make_secret);
    stand_in_for((any_function *)malloc, (any_function *)lend);
    stand_in_for((any_function *)calloc, (any_function *)lend_zeros);
    stand_in_for((any_function *)free, (any_function *)do_nothing);
    /* A pool then has its size but no workers, so the caller runs every task, in order. */
    stand_in_for((any_function *)pthread_create, (any_function *)do_nothing);
    stand_in_for((any_function *)pthread_join, (any_function *)do_nothing);
    stand_in_for((any_function *)clock_gettime, (any_function *)read_stopped_clock);

    /* Code that jumps by returning, as a retpoline does, would leave the copies and pass. */
    begin("with these flags", "a planted leak", leak_on_purpose, 1);
    if (find_other_trace() == 0) {
        giveUp("it is not seen. Leave out retpolines", NULL);
    }
}
