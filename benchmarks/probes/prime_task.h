/* What the subjects for prime fields are asked to do: CURVE/FUNCTION, as in bn254/check_2.
 *
 *   pairing             one pairing
 *   pairing_many        MOST_PAIRS pairings, each with its own result
 *   check_2, check_64   whether the product of so many pairings is 1
 *   g1_add              the sum of two projective points */
#ifndef PRIME_TASK_H
#define PRIME_TASK_H

#include "operands.h"

#include <string.h>

enum {
    MOST_PAIRS = 64,
};

typedef struct {
    int is_check;
    size_t pairs;
    int is_sum;
} prime_task;

static inline int is_on_curve(const char *text, const char *curve)
{
    return strncmp(text, curve, strlen(curve)) == 0 && text[strlen(curve)] == '/';
}

static inline prime_task read_task(const char *text)
{
    static const struct {
        const char *name;
        prime_task task;
    } tasks[] = {
        {"/pairing", {0, 1, 0}},
        {"/pairing_many", {0, MOST_PAIRS, 0}},
        {"/check_2", {1, 2, 0}},
        {"/check_64", {1, MOST_PAIRS, 0}},
        {"/g1_add", {0, 1, 1}},
    };
    const char *const function = text + strcspn(text, "/");
    prime_task task = {0, 0, 0};

    for (size_t i = 0; i < sizeof tasks / sizeof *tasks; i++) {
        if (strcmp(function, tasks[i].name) == 0) {
            task = tasks[i].task;
        }
    }
    require(task.pairs > 0, "prime_task.h has no such task");
    return task;
}

#endif
