/* The pairings of a bundle over a prime field, whose prefix is k. */
#include "k.h"
#include "prime_task.h"
#include "subject.h"

static prime_task task;
static k_g1 p[MOST_PAIRS];
static k_g2 q[MOST_PAIRS];
static k_gt e[MOST_PAIRS];

/* Each two are (2A, B) and (-A, 2B), whose pairings cancel. */
static void set_pairs(void)
{
    k_g1 a;
    k_g2 b;

    k_g1_generator(&a);
    k_g2_generator(&b);
    for (size_t i = 0; i < MOST_PAIRS; i += 2) {
        k_g1_neg(&p[i + 1], &a);
        q[i] = b;
        k_g1_add(&a, &a, &a);
        k_g2_add(&b, &b, &b);
        p[i] = a;
        q[i + 1] = b;
    }
}

int subject_set_up(const char *function, const int *modulus)
{
    (void)modulus;
    task = read_task(function);
    set_pairs();
    require(k_pairing_check(p, q, MOST_PAIRS) && !k_pairing_check(p, q, MOST_PAIRS - 1),
        "k_pairing_check gives a wrong answer");
    return task.is_check ? 1 : (int)task.pairs;
}

void subject_run(long times)
{
    while (times-- > 0) {
        if (task.is_sum) {
            k_g1_add(&p[0], &p[0], &p[2]);
        } else if (task.is_check) {
            k_pairing_check(p, q, task.pairs);
        } else if (task.pairs == 1) {
            k_pairing(e, p, q);
        } else {
            require(k_pairing_many(e, p, q, task.pairs) == 0, "k_pairing_many failed");
        }
    }
}
