/* ECDH on K-283 by the formula of examples/ecdh, in a bundle whose prefix is k. */
#include "k.h"
#include "ladder_task.h"
#include "subject.h"

#include <string.h>

enum {
    BATCH = 64,
};

static uint8_t keys[BATCH][LADDER_BYTES];
static k_fe x[BATCH], y[BATCH], secrets[BATCH];
static int are_valid[BATCH];
static size_t count;

void subject_run(long times)
{
    while (times-- > 0) {
        if (count == 1) {
            k_ecdh(secrets, are_valid, keys[0], x, y);
        } else {
            k_ecdh_many(secrets, are_valid, keys[0], x, y, count);
        }
    }
}

int subject_set_up(const char *function, const int *modulus)
{
    uint8_t generator[2][LADDER_BYTES], expected[LADDER_BYTES], found[LADDER_BYTES];

    (void)modulus;
    count = strcmp(function, "ladder_many") == 0 ? BATCH : 1;
    const ladder_task task = new_ladder_task();

    write_point(generator[0], generator[1], task, EC_GROUP_get0_generator(task.group));
    for (size_t i = 0; i < count; i++) {
        BN_bn2binpad(task.key, keys[i], LADDER_BYTES);
        require(k_fe_from_bytes(&x[i], generator[0]) == 0, "x is out of range");
        require(k_fe_from_bytes(&y[i], generator[1]) == 0, "y is out of range");
    }
    /* The formula multiplies by the cofactor too. */
    require(BN_lshift(task.key, task.key, 2), "OpenSSL failed");
    run_ladder(task);
    write_point(expected, found, task, task.result);
    subject_run(1);
    k_fe_to_bytes(found, &secrets[count - 1]);
    require(memcmp(found, expected, LADDER_BYTES) == 0, "the secret differs from OpenSSL's");
    return (int)count;
}
