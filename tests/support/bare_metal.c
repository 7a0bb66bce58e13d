/* A start, a little of the C library and the compilers' helpers, for tracer.c's programs. */
#include "bare_metal.h"

int errno;
int main(int argc, char **argv);

void ask(enum port port, const void *address, uint32_t value)
{
    volatile uint32_t *const ports = (volatile uint32_t *)PORTS;

    ports[PORT_ADDRESS] = (uint32_t)(uintptr_t)address;
    ports[port] = value;
}

void start(void)
{
    static char *arguments[] = {"secrets", "--force", NULL};

    ask(PORT_EXIT, NULL, (uint32_t)main(2, arguments));
    for (;;) {
    }
}

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)to)[i] = (uint8_t)byte;
    }
    return to;
}

int memcmp(const void *a, const void *b, size_t size)
{
    int difference = 0;

    for (size_t i = 0; i < size && difference == 0; i++) {
        difference = ((const uint8_t *)a)[i] - ((const uint8_t *)b)[i];
    }
    return difference;
}

size_t strlen(const char *text)
{
    size_t length = 0;

    while (text[length] != 0) {
        length++;
    }
    return length;
}

int strcmp(const char *a, const char *b)
{
    return memcmp(a, b, strlen(a) + 1);
}

int puts(const char *text)
{
    return (int)strlen(text);
}

int printf(const char *format, ...)
{
    return puts(format);
}

void *calloc(size_t count, size_t size)
{
    static uint64_t heap[1 << 17]; /* never reused, so it holds the arguments of every call */
    static size_t used;
    const size_t words = count * size / sizeof *heap + 1;

    if (words > sizeof heap / sizeof *heap - used) {
        return NULL;
    }
    used += words;
    return heap + used - words;
}

void exit(int status)
{
    for (;;) {
        ask(PORT_EXIT, NULL, (uint32_t)status);
    }
}

void *malloc(size_t size)
{
    return calloc(1, size);
}

void free(void *block)
{
    (void)block;
}

/* Some real library's version of each helper below branches on what this one reveals. A helper
 * that is not here fails to link, so that someone has to judge it. */
#define HELPER(type, arm_name, other_name, parameters)                                             \
    type arm_name parameters __asm__(HELPER_NAME(arm_name, other_name));                           \
    type arm_name parameters
#ifdef __arm__
#define HELPER_NAME(arm_name, other_name) "__aeabi_" #arm_name
#else
#define HELPER_NAME(arm_name, other_name) "__" #other_name
#endif
#define REVEAL(value) ask(PORT_REVEAL, __builtin_return_address(0), (uint32_t)(value))

HELPER(uint64_t, lmul, muldi3, (uint64_t a, uint64_t b))
{
    uint64_t product = 0;

    REVEAL(a), REVEAL(a >> 32), REVEAL(b), REVEAL(b >> 32);
    for (; b != 0; a += a, b >>= 1) {
        product += b & 1 ? a : 0;
    }
    return product;
}

HELPER(uint64_t, llsl, ashldi3, (uint64_t a, int count))
{
    const uint32_t low = (uint32_t)a, high = (uint32_t)(a >> 32);

    REVEAL(count);
    if (count >= 32) {
        return (uint64_t)(low << (count - 32)) << 32;
    }
    return (uint64_t)(high << count | low >> 1 >> (31 - count)) << 32 | low << count;
}

HELPER(uint64_t, llsr, lshrdi3, (uint64_t a, int count))
{
    const uint32_t low = (uint32_t)a, high = (uint32_t)(a >> 32);

    REVEAL(count);
    if (count >= 32) {
        return high >> (count - 32);
    }
    return (uint64_t)(high >> count) << 32 | high << 1 << (31 - count) | low >> count;
}

#ifdef __arm__
/* The remainder is above the quotient. */
uint64_t __aeabi_uidivmod(uint32_t a, uint32_t b)
{
    uint32_t quotient = 0;

    REVEAL(a), REVEAL(b);
    for (int bit = 31; bit >= 0; bit--) {
        if (a >> bit >= b) {
            a -= b << bit;
            quotient |= 1U << bit;
        }
    }
    return (uint64_t)a << 32 | quotient;
}

int32_t __aeabi_idiv(int32_t a, int32_t b)
{
    REVEAL(a), REVEAL(b);
    const uint32_t above = a < 0 ? 0 - (uint32_t)a : (uint32_t)a;
    const uint32_t below = b < 0 ? 0 - (uint32_t)b : (uint32_t)b;
    const uint32_t quotient = (uint32_t)__aeabi_uidivmod(above, below);

    return (int32_t)((a < 0) != (b < 0) ? 0 - quotient : quotient);
}

void __aeabi_memcpy(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
}

void __aeabi_memset(void *to, size_t size, int byte)
{
    memset(to, byte, size);
}

void __aeabi_memclr(void *to, size_t size)
{
    memset(to, 0, size);
}

#define ALIAS(name, original) __asm__(".global " #name "\n.thumb_set " #name ", " #original)
ALIAS(__aeabi_uidiv, __aeabi_uidivmod);
ALIAS(__aeabi_memcpy4, __aeabi_memcpy);
ALIAS(__aeabi_memcpy8, __aeabi_memcpy);
ALIAS(__aeabi_memset4, __aeabi_memset);
ALIAS(__aeabi_memset8, __aeabi_memset);
ALIAS(__aeabi_memclr4, __aeabi_memclr);
ALIAS(__aeabi_memclr8, __aeabi_memclr);
#endif
