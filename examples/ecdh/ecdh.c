/* ecdh KEY X Y: prints the secret that a private key shares with a public one. All are in hex. */
#include "curve.h"

#include <stdio.h>
#include <string.h>

/* Digits that are missing in front are zeros. */
static int read_hex(uint8_t *out, const char *text)
{
    static const char digits[] = "0123456789abcdef";
    const size_t length = strlen(text);

    memset(out, 0, CURVE_FE_BYTES);
    if (length > 2 * (size_t)CURVE_FE_BYTES || strspn(text, digits) != length) {
        return 0;
    }
    for (size_t i = 0; i < length; i++) {
        const long digit = strchr(digits, text[length - 1 - i]) - digits;

        out[CURVE_FE_BYTES - 1 - i / 2] |= (uint8_t)(digit << i % 2 * 4);
    }
    return 1;
}

static int read_element(curve_fe *r, const char *text)
{
    uint8_t bytes[CURVE_FE_BYTES];

    return read_hex(bytes, text) && curve_fe_from_bytes(r, bytes) == 0;
}

int main(int argc, char **argv)
{
    uint8_t key[CURVE_FE_BYTES];
    curve_fe x;
    curve_fe y;
    int is_valid = 0;

    if (argc != 4 || !read_hex(key, argv[1]) || !read_element(&x, argv[2]) ||
        !read_element(&y, argv[3])) {
        fputs("usage: ecdh KEY X Y, in lower-case hex\n", stderr);
        return 2;
    }
    curve_ecdh(&x, &is_valid, key, &x, &y);
    if (!is_valid) {
        fputs("That public key is not valid.\n", stderr);
        return 1;
    }
    curve_fe_to_bytes(key, &x);
    for (size_t i = 0; i < sizeof key; i++) {
        printf("%02x", key[i]);
    }
    putchar('\n');
    return 0;
}
