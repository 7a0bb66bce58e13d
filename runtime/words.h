/* Sums and products of words with their second word. Each has a form in ISO C, which defining
 * ETAGEN_ISO_C selects, and uses the compiler's own where it has one. None branches. */
#ifndef ETAGEN_WORDS_H
#define ETAGEN_WORDS_H

#include "masks.h"

#include <stdint.h>

typedef struct {
    uint64_t low, high;
} etagen_word_pair;

#if defined(__SIZEOF_INT128__) && !defined(ETAGEN_ISO_C)
#define ETAGEN_HAS_INT128
__extension__ typedef unsigned __int128 etagen_uint128;
#if defined(__clang__)
#define ETAGEN_HAS_ADDC
#elif defined(__x86_64__) && __GNUC__ >= 8
#define ETAGEN_HAS_X86_CARRY
#endif
#endif

/* a + b + carry, and the carry out. Both are 0 or 1. Without the barrier, a compiler finds a
 * comparison in the carry when an operand is constant, and a product in repeated sums. */
static inline etagen_word_pair etagen_add_carry(uint64_t a, uint64_t b, uint64_t carry)
{
    etagen_word_pair r;
#if defined(ETAGEN_HAS_ADDC)
    unsigned long long out = 0;

    r.low = __builtin_addcll(a, b, carry, &out);
    r.high = out;
#elif defined(ETAGEN_HAS_X86_CARRY)
    unsigned long long sum;

    r.high = __builtin_ia32_addcarryx_u64((unsigned char)carry, a, b, &sum);
    r.low = sum;
#else
    r.low = etagen_opaque(a + b + carry);
    r.high = ((a & b) | ((a | b) & ~r.low)) >> 63;
#endif
    return r;
}

/* a - b - borrow, and the borrow out. Both are 0 or 1. */
static inline etagen_word_pair etagen_sub_borrow(uint64_t a, uint64_t b, uint64_t borrow)
{
    etagen_word_pair r;
#if defined(ETAGEN_HAS_ADDC)
    unsigned long long out = 0;

    r.low = __builtin_subcll(a, b, borrow, &out);
    r.high = out;
#elif defined(ETAGEN_HAS_X86_CARRY)
    unsigned long long difference;

    r.high = __builtin_ia32_sbb_u64((unsigned char)borrow, a, b, &difference);
    r.low = difference;
#else
    r.low = etagen_opaque(a - b - borrow);
    r.high = ((~a & b) | ((~a | b) & r.low)) >> 63;
#endif
    return r;
}

/* a * b + c + d, which always fits two words. */
static inline etagen_word_pair etagen_multiply_words(uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
    etagen_word_pair r;
#ifdef ETAGEN_HAS_INT128
    const etagen_uint128 total = (etagen_uint128)a * b + c + d;

    r.low = (uint64_t)total;
    r.high = (uint64_t)(total >> 64);
#else
    const uint64_t half = 0xffffffff;
    const uint32_t a_low = (uint32_t)a, a_high = (uint32_t)(a >> 32);
    const uint32_t b_low = (uint32_t)b, b_high = (uint32_t)(b >> 32);
    const uint64_t lowest = etagen_mul_32(a_low, b_low) + (c & half) + (d & half);
    const uint64_t first = etagen_mul_32(a_high, b_low) + (lowest >> 32) + (c >> 32);
    const uint64_t second = etagen_mul_32(a_low, b_high) + (first & half) + (d >> 32);

    r.low = second << 32 | (lowest & half);
    r.high = etagen_mul_32(a_high, b_high) + (first >> 32) + (second >> 32);
#endif
    return r;
}

#endif
