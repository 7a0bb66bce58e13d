/* A secret multiple of a point of K-283, as OpenSSL's ECDH computes it. */
#ifndef LADDER_TASK_H
#define LADDER_TASK_H

#include "operands.h"

#include <openssl/ec.h>
#include <openssl/obj_mac.h>

enum {
    LADDER_BYTES = 36,
};

typedef struct {
    EC_GROUP *group;
    EC_POINT *result;
    BIGNUM *key;
    BN_CTX *context;
} ladder_task;

static inline ladder_task new_ladder_task(void)
{
    ladder_task task = {EC_GROUP_new_by_curve_name(NID_sect283k1), NULL, BN_new(), BN_CTX_new()};

    require(task.group && task.key && task.context, "this OpenSSL has no K-283");
    task.result = EC_POINT_new(task.group);
    require(
        task.result && BN_rand_range(task.key, EC_GROUP_get0_order(task.group)), "OpenSSL failed");
    return task;
}

static inline void run_ladder(ladder_task task)
{
    const EC_POINT *const point = EC_GROUP_get0_generator(task.group);

    require(EC_POINT_mul(task.group, task.result, NULL, point, task.key, task.context),
        "OpenSSL failed");
}

static inline void write_point(uint8_t *x, uint8_t *y, ladder_task task, const EC_POINT *point)
{
    BIGNUM *const across = BN_new(), *const up = BN_new();

    require(EC_POINT_get_affine_coordinates(task.group, point, across, up, task.context),
        "OpenSSL failed");
    BN_bn2binpad(across, x, LADDER_BYTES);
    BN_bn2binpad(up, y, LADDER_BYTES);
    BN_free(across);
    BN_free(up);
}

#endif
