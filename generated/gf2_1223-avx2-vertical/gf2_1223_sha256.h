/* SHA-256, of FIPS 180-4. Branches and addresses depend on a message's length alone. */
#ifndef GF2_1223_SHA256_H
#define GF2_1223_SHA256_H

#include <stddef.h>
#include <stdint.h>

enum {
    GF2_1223_SHA256_BYTES = 32,
    GF2_1223_SHA256_BLOCK_BYTES = 64
};

typedef struct {
    uint32_t state[8];
    uint64_t length;
    uint8_t pending[GF2_1223_SHA256_BLOCK_BYTES];
} gf2_1223_sha256;

static inline uint32_t gf2_1223_sha256_rotate(uint32_t word, unsigned bits)
{
    return word >> bits | word << (32 - bits);
}

/* The standard's two capital sigmas. */
static inline uint32_t gf2_1223_sha256_mix(uint32_t word, unsigned a, unsigned b, unsigned c)
{
    return gf2_1223_sha256_rotate(word, a) ^ gf2_1223_sha256_rotate(word, b) ^
           gf2_1223_sha256_rotate(word, c);
}

/* Its two small ones. */
static inline uint32_t gf2_1223_sha256_spread(uint32_t word, unsigned a, unsigned b, unsigned shift)
{
    return gf2_1223_sha256_rotate(word, a) ^ gf2_1223_sha256_rotate(word, b) ^ word >> shift;
}

static inline void gf2_1223_sha256_compress(uint32_t *state, const uint8_t *block)
{
    /* The fractions of the cube roots of the first 64 primes. */
    static const uint32_t gf2_1223_sha256_cubes[64] = {0x428a2f98, 0x71374491, 0xb5c0fbcf,
        0xe9b5dba5,
        0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be,
        0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
        0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152,
        0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
        0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e,
        0x92722c85, 0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624,
        0xf40e3585, 0x106aa070, 0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3,
        0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208,
        0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    uint32_t w[16]; /* the last 16 words of the schedule */

    for (size_t i = 0; i < 16; i++, block += 4) {
        w[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 |
               block[3];
    }
    for (size_t i = 0; i < 64; i++) {
        if (i >= 16) {
            w[i % 16] += gf2_1223_sha256_spread(w[(i - 15) % 16], 7, 18, 3) + w[(i - 7) % 16] +
                         gf2_1223_sha256_spread(w[(i - 2) % 16], 17, 19, 10);
        }
        const uint32_t choice = (e & f) ^ (~e & g), majority = (a & b) ^ (a & c) ^ (b & c);
        const uint32_t first =
            h + gf2_1223_sha256_mix(e, 6, 11, 25) + choice + gf2_1223_sha256_cubes[i] + w[i % 16];
        const uint32_t second = gf2_1223_sha256_mix(a, 2, 13, 22) + majority;

        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

static inline void gf2_1223_sha256_start(gf2_1223_sha256 *hash)
{
    /* The fractions of the square roots of the first 8 primes. */
    static const uint32_t gf2_1223_sha256_roots[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372,
        0xa54ff53a,
        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

    for (size_t i = 0; i < 8; i++) {
        hash->state[i] = gf2_1223_sha256_roots[i];
    }
    hash->length = 0;
}

static inline void gf2_1223_sha256_add_byte(gf2_1223_sha256 *hash, uint8_t byte)
{
    hash->pending[hash->length++ % GF2_1223_SHA256_BLOCK_BYTES] = byte;
    if (hash->length % GF2_1223_SHA256_BLOCK_BYTES == 0) {
        gf2_1223_sha256_compress(hash->state, hash->pending);
    }
}

/* `in` may be null if the length is 0. */
static inline void gf2_1223_sha256_add(gf2_1223_sha256 *hash, const uint8_t *in, size_t length)
{
    for (size_t done = 0; done < length;) {
        if (hash->length % GF2_1223_SHA256_BLOCK_BYTES == 0 &&
            length - done >= GF2_1223_SHA256_BLOCK_BYTES) {
            gf2_1223_sha256_compress(hash->state, in + done);
            hash->length += GF2_1223_SHA256_BLOCK_BYTES;
            done += GF2_1223_SHA256_BLOCK_BYTES;
        } else {
            gf2_1223_sha256_add_byte(hash, in[done++]);
        }
    }
}

static inline void gf2_1223_sha256_finish(gf2_1223_sha256 *hash, uint8_t *digest)
{
    const uint64_t bits = 8 * hash->length;

    gf2_1223_sha256_add_byte(hash, 0x80);
    while (hash->length % GF2_1223_SHA256_BLOCK_BYTES != GF2_1223_SHA256_BLOCK_BYTES - 8) {
        gf2_1223_sha256_add_byte(hash, 0);
    }
    for (int shift = 56; shift >= 0; shift -= 8) {
        gf2_1223_sha256_add_byte(hash, (uint8_t)(bits >> shift));
    }
    for (size_t i = 0; i < GF2_1223_SHA256_BYTES; i++) {
        digest[i] = (uint8_t)(hash->state[i / 4] >> (24 - 8 * (i % 4)));
    }
}

#endif
