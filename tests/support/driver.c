/* Calls the public functions of a bundle whose prefix is k, one for each line of input.
 *
 *     request:  FUNCTION NUMBER ARGUMENT...
 *     reply:    RESULT STACK_BYTES ARGUMENT...
 *
 * An argument is the memory behind a pointer, in hex after an "x"; or "=I" for the same pointer as
 * argument I. The reply has that memory as the call left it. NUMBER is the function's count, length
 * or condition; with a count and a length, it is count * HALF + length. The first line of output
 * has the header's sizes and constants. The driver keeps the one pool, which is null until
 * pool_create; that returns 0 or errno. `allocated` returns the bytes that the bundle has asked of
 * malloc since the last `allocated`.
 *
 *     offset=N   arguments begin N bytes past a cache line
 *     stack      calls run on a painted stack, to measure how much they use
 *     secret     valgrind takes operands as undefined, so it reports what depends on them
 *     memory=N   the bundle's malloc fails above N bytes (link with --wrap=malloc)
 */
#define _DEFAULT_SOURCE

#include "k.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) fail("valgrind/memcheck.h is missing")
#define VALGRIND_MAKE_MEM_DEFINED(start, size) (void)0
#endif

enum {
    MAX_ARGUMENTS = 4,
    HALF = 1 << 16,
    MAX_MESSAGES = 4096,
    MESSAGE_BYTES = 200,
    STACK_BYTES = 1 << 20,
    BLOCK_BYTES = 4096,
    PAINT = 0xa5
};

static const char hex_digits[] = "0123456789abcdef";

static size_t offset, allocated, memory = (size_t)-1;
static int measures_stack, has_secrets;

static const char *function;
static size_t number;
static int condition, result;
static void *arg[MAX_ARGUMENTS];

static void fail(const char *reason)
{
    fprintf(stderr, "driver: %s\n", reason);
    exit(3);
}

void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size)
{
    __atomic_fetch_add(&allocated, size, __ATOMIC_RELAXED);
    return size > memory ? NULL : __real_malloc(size);
}

#define CASE(name, statement)                                                                      \
    if (strcmp(function, #name) == 0) {                                                            \
        statement;                                                                                 \
        return;                                                                                    \
    }
#define VOID(name, ...) CASE(name, k_##name(__VA_ARGS__))
#define INT(name, ...) CASE(name, result = (int)k_##name(__VA_ARGS__))

#define PUBLISH(object) VALGRIND_MAKE_MEM_DEFINED(&(object), sizeof(object))
#define PUBLISH_DECODERS(g)                                                                        \
    for (size_t i = 0; i < number; i++) {                                                          \
        PUBLISH(((k_##g *)arg[1])[i].is_unchecked);                                                \
    }

#define PUBLISH_TERMS(g)                                                                           \
    (void)VALGRIND_MAKE_MEM_DEFINED(arg[1], number * sizeof(k_##g));                               \
    (void)VALGRIND_MAKE_MEM_DEFINED(arg[2], number *K_SCALAR_BYTES)

#if K_HAS_PAIRING
static k_pool *pool;

static const k_g2_prepared *const *prepared(const k_g2_prepared *first)
{
    static const k_g2_prepared *list[MAX_MESSAGES];

    for (size_t i = 0; i < number && i < MAX_MESSAGES; i++) {
        list[i] = first + i;
    }
    return list;
}

static size_t lengths[MAX_MESSAGES];

static const uint8_t *const *messages(const uint8_t *first)
{
    static const uint8_t *list[MAX_MESSAGES];

    for (size_t i = 0; i < number / HALF && i < MAX_MESSAGES; i++) {
        lengths[i] = number % HALF;
        list[i] = first + i * lengths[i];
    }
    return list;
}
#endif

#define POINT_FUNCTIONS(g)                                                                         \
    VOID(g##_generator, arg[0])                                                                    \
    VOID(g##_infinity, arg[0])                                                                     \
    VOID(g##_neg, arg[0], arg[1])                                                                  \
    VOID(g##_add, arg[0], arg[1], arg[2])                                                          \
    VOID(g##_double, arg[0], arg[1])                                                               \
    VOID(g##_sum, arg[0], arg[1], number)                                                          \
    CASE(g##_mul, PUBLISH(((k_##g *)arg[1])->is_unchecked); k_##g##_mul(arg[0], arg[1], arg[2]))   \
    CASE(g##_mul_many, PUBLISH_DECODERS(g);                                                        \
         result = k_##g##_mul_many(arg[0], arg[1], arg[2], number))                                \
    CASE(g##_msm, PUBLISH_DECODERS(g); result = k_##g##_msm(arg[0], arg[1], arg[2], number))       \
    CASE(g##_msm_vartime, PUBLISH_TERMS(g);                                                        \
         result = k_##g##_msm_vartime(arg[0], arg[1], arg[2], number))                             \
    CASE(g##_msm_vartime_mt, PUBLISH_TERMS(g);                                                     \
         result = k_##g##_msm_vartime_mt(pool, arg[0], arg[1], arg[2], number))                    \
    INT(g##_from_bytes_many, arg[0], arg[1], number % HALF, number / HALF)                         \
    INT(g##_hash_many, arg[0], messages(arg[1]), lengths, number / HALF, arg[2], number % HALF)    \
    INT(g##_is_infinity, arg[0])                                                                   \
    INT(g##_equal, arg[0], arg[1])                                                                 \
    INT(g##_in_subgroup, arg[0])                                                                   \
    INT(g##_to_bytes, arg[0], arg[1])                                                              \
    INT(g##_to_bytes_compressed, arg[0], arg[1])                                                   \
    INT(g##_from_bytes, arg[0], arg[1], number)                                                    \
    INT(g##_from_bytes_unchecked, arg[0], arg[1], number)                                          \
    VOID(g##_from_uniform, arg[0], arg[1])                                                         \
    VOID(g##_hash, arg[0], arg[1], number, arg[2], number)                                         \
    VOID(g##_prepare, arg[0], arg[1])

#define ELEMENT_FUNCTIONS(f)                                                                       \
    INT(f##_from_bytes, arg[0], arg[1])                                                            \
    VOID(f##_to_bytes, arg[0], arg[1])                                                             \
    INT(f##_from_bytes_le, arg[0], arg[1])                                                         \
    VOID(f##_to_bytes_le, arg[0], arg[1])                                                          \
    VOID(f##_zero, arg[0])                                                                         \
    VOID(f##_one, arg[0])                                                                          \
    VOID(f##_add, arg[0], arg[1], arg[2])                                                          \
    VOID(f##_sub, arg[0], arg[1], arg[2])                                                          \
    VOID(f##_mul, arg[0], arg[1], arg[2])                                                          \
    VOID(f##_neg, arg[0], arg[1])                                                                  \
    VOID(f##_sqr, arg[0], arg[1])                                                                  \
    VOID(f##_inv, arg[0], arg[1])                                                                  \
    VOID(f##_frob, arg[0], arg[1])                                                                 \
    VOID(f##_root, arg[0], arg[1])                                                                 \
    INT(f##_is_zero, arg[0])                                                                       \
    INT(f##_equal, arg[0], arg[1])                                                                 \
    VOID(f##_select, arg[0], condition, arg[1], arg[2])                                            \
    CASE(f##_swap, k_##f##_swap(condition, arg[0], (k_##f *)arg[0] + 1))                           \
    VOID(f##_wide_zero, arg[0])                                                                    \
    VOID(f##_mul_wide, arg[0], arg[1], arg[2])                                                     \
    VOID(f##_mul_acc, arg[0], arg[1], arg[2])                                                      \
    VOID(f##_reduce, arg[0], arg[1])

#define ARRAY_FUNCTIONS(f)                                                                         \
    INT(f##_from_bytes_many, arg[0], arg[1], number)                                               \
    INT(f##_from_bytes_le_many, arg[0], arg[1], number)                                            \
    INT(f##_to_bytes_many, arg[0], arg[1], number)                                                 \
    INT(f##_to_bytes_le_many, arg[0], arg[1], number)                                              \
    INT(f##_add_many, arg[0], arg[1], arg[2], number)                                              \
    INT(f##_sub_many, arg[0], arg[1], arg[2], number)                                              \
    INT(f##_mul_many, arg[0], arg[1], arg[2], number)                                              \
    INT(f##_inv_many, arg[0], arg[1], number)                                                      \
    INT(f##_dot, arg[0], arg[1], arg[2], number)

#define PRIME_FUNCTIONS(f)                                                                         \
    VOID(f##_from_uniform, arg[0], arg[1], number)                                                 \
    INT(f##_ntt, arg[0], arg[1], number)                                                           \
    INT(f##_inverse_ntt, arg[0], arg[1], number)

static void invert(void *element)
{
    k_fe_inv(element, element);
}

static void call(void)
{
    CASE(supported, result = k_supported())
    CASE(isa, strncpy(arg[0], k_isa(), MESSAGE_BYTES))
    CASE(status_message, strncpy(arg[0], k_status_message(condition), MESSAGE_BYTES))
    CASE(allocated, result = (int)allocated; allocated = 0)
    VOID(wipe, arg[0], number)
    VOID(wipe_after, invert, arg[0], 0)
    ELEMENT_FUNCTIONS(fe)
#if K_CHARACTERISTIC == 2 || K_CHARACTERISTIC == 3
    INT(fe_trace, arg[0])
#endif
#if K_CHARACTERISTIC == 2
    INT(fe_solve_quadratic, arg[0], arg[1])
#elif K_DEGREE % 2
    INT(fe_sqrt, arg[0], arg[1])
#endif
    ARRAY_FUNCTIONS(fe)
#if K_CHARACTERISTIC == 0
    PRIME_FUNCTIONS(fe)
#endif
#ifdef K_FR_BYTES
    ELEMENT_FUNCTIONS(fr)
    ARRAY_FUNCTIONS(fr)
    PRIME_FUNCTIONS(fr)
    INT(fr_sqrt, arg[0], arg[1])
#endif
#if K_LANES > 1
    VOID(vfe_pack, arg[0], arg[1])
    VOID(vfe_unpack, arg[0], arg[1])
    VOID(vfe_zero, arg[0])
    VOID(vfe_one, arg[0])
    VOID(vfe_broadcast, arg[0], arg[1], arg[2])
    VOID(vfe_select, arg[0], arg[1], arg[2], arg[3])
    VOID(vfe_wide_zero, arg[0])
    VOID(vfe_mul_wide, arg[0], arg[1], arg[2], arg[3])
    VOID(vfe_mul_acc, arg[0], arg[1], arg[2], arg[3])
    VOID(vfe_reduce, arg[0], arg[1], arg[2])
    VOID(vfe_add, arg[0], arg[1], arg[2])
    VOID(vfe_sub, arg[0], arg[1], arg[2])
    VOID(vfe_neg, arg[0], arg[1])
    VOID(vfe_mul, arg[0], arg[1], arg[2], arg[3])
    VOID(vfe_sqr, arg[0], arg[1], arg[2])
    VOID(vfe_inv, arg[0], arg[1], arg[2])
    VOID(vfe_frob, arg[0], arg[1], arg[2])
    VOID(vfe_root, arg[0], arg[1], arg[2])
#endif
#if K_HAS_PAIRING
    POINT_FUNCTIONS(g1)
    POINT_FUNCTIONS(g2)
    VOID(group_order, arg[0])
    VOID(gt_one, arg[0])
    VOID(gt_mul, arg[0], arg[1], arg[2])
    VOID(gt_inv, arg[0], arg[1])
    VOID(gt_pow, arg[0], arg[1], arg[2])
    INT(gt_is_one, arg[0])
    INT(gt_equal, arg[0], arg[1])
    VOID(gt_to_bytes, arg[0], arg[1])
    INT(gt_from_bytes, arg[0], arg[1])
    VOID(pairing, arg[0], arg[1], arg[2])
    VOID(pairing_prepared_g1, arg[0], arg[1], arg[2])
    VOID(pairing_prepared_g2, arg[0], arg[1], arg[2])
    INT(pairing_many, arg[0], arg[1], arg[2], number)
    INT(pairing_product, arg[0], arg[1], arg[2], number)
    INT(pairing_check, arg[0], arg[1], number)
    INT(pairing_check_prepared, arg[0], prepared(arg[1]), number)
#if K_CHARACTERISTIC == 0
    INT(g1_map, arg[0], arg[1])
    INT(g2_map, arg[0], arg[1])
#endif

    CASE(pool_create, pool = k_pool_create((unsigned)number); result = pool ? 0 : errno)
    CASE(pool_destroy, k_pool_destroy(pool); pool = NULL)
    INT(pool_threads, pool)
    INT(pairing_mt, pool, arg[0], arg[1], arg[2])
    INT(pairing_many_mt, pool, arg[0], arg[1], arg[2], number)
    INT(pairing_product_mt, pool, arg[0], arg[1], arg[2], number)
#endif
#ifdef K_G1_EVM_BYTES
    VOID(g1_to_evm, arg[0], arg[1])
    VOID(g2_to_evm, arg[0], arg[1])
    INT(g1_from_evm, arg[0], arg[1])
    INT(g2_from_evm, arg[0], arg[1])
    INT(g1_from_evm_unchecked, arg[0], arg[1])
    INT(g2_from_evm_unchecked, arg[0], arg[1])
#endif
#ifdef K_G1_ZCASH_BYTES
    INT(g1_to_zcash, arg[0], arg[1], number != 0)
    INT(g2_to_zcash, arg[0], arg[1], number != 0)
    INT(g1_from_zcash, arg[0], arg[1], number)
    INT(g2_from_zcash, arg[0], arg[1], number)
    INT(g1_from_zcash_many, arg[0], arg[1], number % HALF, number / HALF)
    INT(g2_from_zcash_many, arg[0], arg[1], number % HALF, number / HALF)
#endif
    fail("no such function");
}

#define SIZE(type) printf(#type "=%zu ", sizeof(k_##type))
#define CONSTANT(name) printf(#name "=%ld ", (long)K_##name)

static void describe(void)
{
    SIZE(fe);
    SIZE(fe_wide);
#ifdef K_FR_BYTES
    SIZE(fr);
    SIZE(fr_wide);
#endif
#if K_LANES > 1
    SIZE(vfe);
    SIZE(vfe_wide);
    SIZE(vfe_scratch);
#endif
#if K_HAS_PAIRING
    SIZE(g1);
    SIZE(g2);
    SIZE(g1_prepared);
    SIZE(g2_prepared);
    SIZE(gt);
    CONSTANT(SCALAR_BYTES);
    CONSTANT(G1_BYTES);
    CONSTANT(G1_COMPRESSED_BYTES);
    CONSTANT(G1_UNIFORM_BYTES);
    CONSTANT(G2_BYTES);
    CONSTANT(G2_COMPRESSED_BYTES);
    CONSTANT(G2_UNIFORM_BYTES);
#endif
#ifdef K_G1_EVM_BYTES
    CONSTANT(G1_EVM_BYTES);
    CONSTANT(G2_EVM_BYTES);
#endif
#ifdef K_G1_ZCASH_BYTES
    CONSTANT(G1_ZCASH_BYTES);
    CONSTANT(G1_ZCASH_COMPRESSED_BYTES);
    CONSTANT(G2_ZCASH_BYTES);
    CONSTANT(G2_ZCASH_COMPRESSED_BYTES);
#endif
    CONSTANT(CHARACTERISTIC);
    CONSTANT(DEGREE);
    CONSTANT(FE_BYTES);
    CONSTANT(GT_BYTES);
    CONSTANT(LANES);
    CONSTANT(HAS_PAIRING);
    CONSTANT(CONSTANT_TIME);
    CONSTANT(STACK_BYTES);
    CONSTANT(ERR_RANGE);
    CONSTANT(ERR_LENGTH);
    CONSTANT(ERR_TAG);
    CONSTANT(ERR_CURVE);
    CONSTANT(ERR_MEMORY);
    CONSTANT(ERR_NO_SOLUTION);
    CONSTANT(ERR_SUBGROUP);
    putchar('\n');
}

/* The bytes of stack that the call used, the few of `call` itself among them. */
static size_t call_on_painted_stack(void)
{
    static unsigned char stack[STACK_BYTES];
    static ucontext_t caller, callee;
    size_t untouched = 0;

    memset(stack, PAINT, sizeof stack);
    getcontext(&callee);
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = sizeof stack;
    callee.uc_link = &caller;
    makecontext(&callee, call, 0);
    swapcontext(&caller, &callee);
    /* A block that equals itself one byte on is all paint. The call always touches the top. */
    while (stack[untouched] == PAINT &&
           memcmp(stack + untouched, stack + untouched + 1, BLOCK_BYTES - 1) == 0) {
        untouched += BLOCK_BYTES;
    }
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    return sizeof stack - untouched;
}

static int nibble(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

/* The block ends where the argument does, so that valgrind sees any access past it. */
static void *read_argument(const char *hex, size_t size)
{
    void *block;

    if (posix_memalign(&block, 64, offset + size) != 0) {
        fail("out of memory");
    }
    unsigned char *const bytes = (unsigned char *)block + offset;
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (unsigned char)(nibble(hex[2 * i]) << 4 | nibble(hex[2 * i + 1]));
    }
    if (has_secrets) {
        VALGRIND_MAKE_MEM_UNDEFINED(bytes, size);
    }
    return bytes;
}

static void write_argument(const unsigned char *bytes, size_t size)
{
    VALGRIND_MAKE_MEM_DEFINED(bytes, size);
    fputs(" x", stdout);
    for (size_t i = 0; i < size; i++) {
        putchar(hex_digits[bytes[i] >> 4]);
        putchar(hex_digits[bytes[i] & 15]);
    }
}

static void serve(char *line)
{
    const char *words[MAX_ARGUMENTS];
    size_t count = 0, stack_used = 0;

    function = strtok(line, " \n");
    condition = atoi(strtok(NULL, " \n"));
    number = (size_t)condition;
    for (; count < MAX_ARGUMENTS && (words[count] = strtok(NULL, " \n")); count++) {
        const char *const rest = words[count] + 1;

        arg[count] = *words[count] == '=' ? arg[atoi(rest)] : read_argument(rest, strlen(rest) / 2);
    }
    if (has_secrets) {
        VALGRIND_MAKE_MEM_UNDEFINED(&condition, sizeof condition);
    }

    result = 0;
    if (measures_stack) {
        stack_used = call_on_painted_stack();
    } else {
        call();
    }

    VALGRIND_MAKE_MEM_DEFINED(&result, sizeof result);
    printf("%d %zu", result, stack_used);
    for (size_t i = 0; i < count; i++) {
        if (*words[i] == '=') {
            printf(" %s", words[i]);
        } else {
            write_argument(arg[i], strlen(words[i] + 1) / 2);
            free((unsigned char *)arg[i] - offset);
        }
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    char *line = NULL;
    size_t capacity = 0;

    for (int i = 1; i < argc; i++) {
        sscanf(argv[i], "offset=%zu", &offset);
        sscanf(argv[i], "memory=%zu", &memory);
        measures_stack |= strcmp(argv[i], "stack") == 0;
        has_secrets |= strcmp(argv[i], "secret") == 0;
    }
    describe();
    while (fflush(stdout) == 0 && getline(&line, &capacity, stdin) > 0) {
        serve(line);
    }
    free(line);
    return 0;
}
