/* blst's pairing on bls12-381. */
#include "prime_task.h"
#include "subject.h"

#include <stdbool.h>

/* blst's interface in the pinned version, stated here so that linting needs no crate. */
enum {
    FP_WORDS = 6,
};

typedef struct {
    uint64_t words[3 * FP_WORDS];
} g1;

typedef struct {
    uint64_t words[6 * FP_WORDS];
} g2;

typedef struct {
    uint64_t words[2 * FP_WORDS];
} g1_affine;

typedef struct {
    uint64_t words[4 * FP_WORDS];
} g2_affine;

typedef struct {
    uint64_t words[12 * FP_WORDS];
} gt;

const g1 *blst_p1_generator(void);
const g2 *blst_p2_generator(void);
void blst_p1_cneg(g1 *a, bool negate);
void blst_p1_add_or_double(g1 *r, const g1 *a, const g1 *b);
void blst_p1_double(g1 *r, const g1 *a);
void blst_p2_double(g2 *r, const g2 *a);
void blst_p1_to_affine(g1_affine *r, const g1 *a);
void blst_p2_to_affine(g2_affine *r, const g2 *a);
void blst_miller_loop(gt *r, const g2_affine *q, const g1_affine *p);
void blst_miller_loop_n(gt *r, const g2_affine *const *q, const g1_affine *const *p, size_t n);
void blst_final_exp(gt *r, const gt *a);
bool blst_fp12_is_one(const gt *a);

static prime_task task;
static g1_affine p[MOST_PAIRS];
static g2_affine q[MOST_PAIRS];
static gt e[MOST_PAIRS];
static g1 sum, term;

/* Each two are (2A, B) and (-A, 2B), whose pairings cancel. */
static void set_pairs(void)
{
    g1 a = *blst_p1_generator();
    g2 b = *blst_p2_generator();

    for (size_t i = 0; i < MOST_PAIRS; i += 2) {
        g1 negated = a;

        blst_p1_cneg(&negated, true);
        blst_p1_to_affine(&p[i + 1], &negated);
        blst_p2_to_affine(&q[i], &b);
        blst_p1_double(&a, &a);
        blst_p2_double(&b, &b);
        blst_p1_to_affine(&p[i], &a);
        blst_p2_to_affine(&q[i + 1], &b);
    }
    sum = a;
    blst_p1_double(&term, &a);
}

static bool check(size_t pairs)
{
    /* A null pointer says that the other points follow the first in memory. */
    const g1_affine *const all_p[] = {p, NULL};
    const g2_affine *const all_q[] = {q, NULL};

    blst_miller_loop_n(e, all_q, all_p, pairs);
    blst_final_exp(e, e);
    return blst_fp12_is_one(e);
}

int subject_set_up(const char *function, const int *modulus)
{
    (void)modulus;
    task = read_task(function);
    require(is_on_curve(function, "bls12-381"), "blst has bls12-381 only");
    set_pairs();
    require(check(MOST_PAIRS) && !check(MOST_PAIRS - 1), "blst's check gives a wrong answer");
    return task.is_check ? 1 : (int)task.pairs;
}

void subject_run(long times)
{
    while (times-- > 0) {
        if (task.is_sum) {
            blst_p1_add_or_double(&sum, &sum, &term);
        } else if (task.is_check) {
            check(task.pairs);
        } else {
            for (size_t i = 0; i < task.pairs; i++) {
                blst_miller_loop(&e[i], &q[i], &p[i]);
                blst_final_exp(&e[i], &e[i]);
            }
        }
    }
}
