/* Counts and refuses what a bundle asks of the system. The argument is "refusals", "heap" or
 * "idle". Link with --wrap for each function that has a wrapper here. */
#define _POSIX_C_SOURCE 200809L

#include "scenario.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

enum {
    THREADS = 4,
    PAINT = 0xc3,
    LARGE = 100000
};

static long grants_left = -1, held;
static int refusal;
static long ceiling = 1 << 30;
static size_t largest, started;
static pthread_t workers[THREADS];

/* Refuses one request, once `grants_left` others are through. */
static int refuses(int error)
{
    if (__atomic_fetch_sub(&grants_left, 1, __ATOMIC_RELAXED) != 0) {
        /* Each of the pool's threads takes the memory for its own lanes. */
        if (__atomic_add_fetch(&held, 1, __ATOMIC_RELAXED) >
            __atomic_load_n(&ceiling, __ATOMIC_RELAXED)) {
            abort();
        }
        return 0;
    }
    __atomic_store_n(&refusal, error, __ATOMIC_RELAXED);
    return 1;
}

#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    size_t known = __atomic_load_n(&largest, __ATOMIC_RELAXED);

    while (size > known && !__atomic_compare_exchange_n(
                               &largest, &known, size, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return refuses(ENOMEM) ? NULL : __real_malloc(size);
}

WRAP(void, free, (void *block))
{
    __atomic_fetch_sub(&held, block != NULL, __ATOMIC_RELAXED);
    __real_free(block);
    errno = EDOM; /* as older C libraries may */
}

WRAP(int, pthread_create, (pthread_t * id, const pthread_attr_t *how, void *(*f)(void *), void *x))
{
    if (refuses(EAGAIN)) {
        return EAGAIN;
    }
    REQUIRE(__real_pthread_create(id, how, f, x) == 0);
    workers[started++ % THREADS] = *id;
    return 0;
}

WRAP(int, pthread_join, (pthread_t id, void **result))
{
    held--;
    return __real_pthread_join(id, result);
}

#define WRAP_OBJECT(kind, arguments, ...)                                                          \
    WRAP(int, pthread_##kind##_init, (__VA_ARGS__))                                                \
    {                                                                                              \
        return refuses(EPERM) ? EPERM : __real_pthread_##kind##_init arguments;                    \
    }                                                                                              \
    WRAP(int, pthread_##kind##_destroy, (pthread_##kind##_t * object))                             \
    {                                                                                              \
        held--;                                                                                    \
        return __real_pthread_##kind##_destroy(object);                                            \
    }

WRAP_OBJECT(mutex, (object, how), pthread_mutex_t *object, const pthread_mutexattr_t *how)
WRAP_OBJECT(cond, (object, how), pthread_cond_t *object, const pthread_condattr_t *how)
WRAP_OBJECT(attr, (object), pthread_attr_t *object)

static k_pool *create_after_each_refusal(void)
{
    for (long position = 0;; position++) {
        grants_left = position;
        refusal = 0;

        k_pool *const pool = k_pool_create(THREADS);

        if (refusal == 0) {
            REQUIRE(pool != NULL && position > THREADS);
            grants_left = -1;
            return pool;
        }
        REQUIRE(pool == NULL && errno == refusal);
        REQUIRE(held == 0);
    }
}

enum {
    MANY,
    PRODUCT,
    ONE,
    KINDS
};

/* With a null pool these are the functions without threads. */
static int pair(int kind, k_pool *pool, k_gt *r, const k_g1 *a, const k_g2 *b, size_t n)
{
    if (kind == ONE) {
        return k_pairing_mt(pool, r, a, b);
    }
    return (kind == MANY ? k_pairing_many_mt : k_pairing_product_mt)(pool, r, a, b, n);
}

static void pair_after_each_refusal(int kind, k_pool *pool)
{
    static k_gt r[PAIRS], expected[PAIRS];
    const long held_before = held;
    long position = 0;

    memset(expected, PAINT, sizeof r);
    REQUIRE(pair(kind, pool, expected, p, q, PAIRS) == 0);
    do {
        memset(r, PAINT, sizeof r);
        grants_left = position++;
        refusal = 0;
        REQUIRE(pair(kind, pool, r, p, q, PAIRS) == 0);
        REQUIRE(held == held_before);
        REQUIRE(memcmp(r, expected, sizeof r) == 0);
    } while (refusal != 0);
    grants_left = -1;
}

static void ask_no_more_for_a_large_batch(int kind, k_pool *pool)
{
    static k_g1 a[LARGE];
    static k_g2 b[LARGE];
    static k_gt r[LARGE];

    for (size_t i = 0; i < LARGE; i++) {
        a[i] = p[i % PAIRS];
        b[i] = q[i % PAIRS];
    }
    largest = 0;
    REQUIRE(pair(kind, pool, r, a, b, PAIRS) == 0);

    const size_t for_a_few = largest;

    largest = 0;
    ceiling = held + THREADS + 1;
    REQUIRE(pair(kind, pool, r, a, b, LARGE) == 0);
    REQUIRE(largest <= for_a_few);
    ceiling = 1 << 30;
    for (size_t i = 0; kind == MANY && i < LARGE; i++) {
        REQUIRE(k_gt_equal(r + i, values + i % PAIRS));
    }
}

static long long nanoseconds_of_workers(void)
{
    long long total = 0;

    for (size_t i = 0; i < started; i++) {
        clockid_t clock;
        struct timespec used;

        REQUIRE(pthread_getcpuclockid(workers[i], &clock) == 0);
        REQUIRE(clock_gettime(clock, &used) == 0);
        total += used.tv_sec * 1000000000LL + used.tv_nsec;
    }
    return total;
}

/* A busy machine may delay the moment at which they fall asleep, so there are several tries. */
static int workers_come_to_rest(void)
{
    const struct timespec pause = {0, 200000000};

    for (int i = 0; i < 10; i++) {
        const long long before = nanoseconds_of_workers();

        nanosleep(&pause, NULL);
        if (nanoseconds_of_workers() == before) {
            return 1;
        }
    }
    return 0;
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    make_pairs();

    const int refusals = strcmp(argv[1], "refusals") == 0;
    k_pool *const pool = refusals ? create_after_each_refusal() : k_pool_create(THREADS);

    if (strcmp(argv[1], "idle") == 0) {
        REQUIRE(started == THREADS - 1 && workers_come_to_rest());
        use_pool(pool, PAIRS);
        REQUIRE(workers_come_to_rest());
    } else {
        for (int kind = 0; kind < KINDS; kind++) {
            (refusals ? pair_after_each_refusal : ask_no_more_for_a_large_batch)(kind, NULL);
            (refusals ? pair_after_each_refusal : ask_no_more_for_a_large_batch)(kind, pool);
        }
    }
    use_pool(pool, PAIRS);
    k_pool_destroy(pool);
    REQUIRE(held == 0);
    puts("passed");
    return 0;
}
