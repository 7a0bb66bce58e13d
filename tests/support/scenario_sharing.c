/* Several callers share pools of several sizes, on POSIX or on Windows. */
#include "k_system.h"

#include "k_pool.h"
#include "scenario.h"

enum {
    CALLERS = 3,
    ROUNDS = 6,
    STACK_BYTES = 1 << 23
};

/* ThreadSanitizer can miss a race with a thread that ended before the other began. */
static k_pool_counter all_have_begun;

static K_THREAD_RESULT call_often(void *pool)
{
    k_await_count(&all_have_begun, 1);
    for (size_t round = 0; round < ROUNDS; round++) {
        use_pool(pool, round % 2 ? PAIRS - round : 1 + round);
    }
    return 0;
}

static void let_workers_fall_asleep(void)
{
    for (const long long since = k_microseconds(); k_microseconds() - since < 5000;) {
        k_yield();
    }
}

int main(void)
{
    const unsigned sizes[] = {1, 2, 3, 7};

    make_pairs();
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        k_pool *const pool = k_pool_create(sizes[i]);
        k_thread callers[CALLERS];

        REQUIRE(pool != NULL && k_pool_threads(pool) == sizes[i]);
        k_count_to(&all_have_begun, 0);
        for (size_t j = 0; j < CALLERS; j++) {
            REQUIRE(k_thread_start(callers + j, call_often, pool, STACK_BYTES) == 0);
        }
        k_count_to(&all_have_begun, 1);
        for (size_t j = 0; j < CALLERS; j++) {
            k_thread_join(callers[j]);
        }
        let_workers_fall_asleep();
        use_pool(pool, PAIRS);
        let_workers_fall_asleep();
        k_pool_destroy(pool);
    }
    puts("passed");
    return 0;
}
