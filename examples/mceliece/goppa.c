/* Evaluates a polynomial at every point of Classic McEliece's field, as decoding does. It prints
 * the 64 lower coefficients, and then the 4096 values, for compare.gp. */
#include "gf.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DEGREE = 64,
    POINTS = 1 << GF_DEGREE
};

static void set(gf_fe *r, unsigned number)
{
    const uint8_t bytes[GF_FE_BYTES] = {(uint8_t)(number >> 8), (uint8_t)number};

    if (gf_fe_from_bytes(r, bytes) != 0) {
        abort();
    }
}

static void print(const gf_fe *elements, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[GF_FE_BYTES];

        gf_fe_to_bytes(bytes, elements + i);
        printf("%d\n", bytes[0] << 8 | bytes[1]);
    }
}

int main(void)
{
    static gf_fe g[DEGREE];
    static gf_fe values[POINTS];

    for (unsigned i = 0; i < DEGREE; i++) {
        set(g + i, (i * i * 2731 + 1234) % POINTS);
    }
    for (unsigned i = 0; i < POINTS; i++) {
        set(values + i, i);
    }
    gf_evaluate_many(values, g, values, POINTS);
    print(g, DEGREE);
    print(values, POINTS);
    return 0;
}
