/* Gives runtime/traces.c one leak of each kind, and code that only looks like one. Each is in
 * assembly, so that no compiler mends it. rax has a secret word, and rdi points to a table. */
#include "traces.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define PLANT(name, code)                                                                          \
    static void name(size_t size)                                                                  \
    {                                                                                              \
        uint64_t secret = *(const uint64_t *)traceSecret(1, size, NULL), *address = table;         \
                                                                                                   \
        __asm__ __volatile__(                                                                      \
            "" code                                                                                \
            : "+a"(secret), "+D"(address)                                                          \
            :                                                                                      \
            : "rcx", "rdx", "rsi", "r9", "r12", "r13", "xmm0", "xmm9", "memory", "cc");            \
    }
#define CHECK(name) (void)(traceCall("planted", #name, name, 8) && puts(#name " passed"))

/* After this, the register is one that has been noted. */
#define USE(name) "mov %%rdi, %%" name "; mov (%%" name "), %%edx; and $8, %%eax;"

static uint64_t table[64];

PLANT(branch, "test $1, %%al; jz 1f; nop; 1:")
PLANT(branch_never_taken, "cmp $0x12345678, %%rax; jne 1f; nop; 1:")
PLANT(branch_on_carry, "bt $5, %%rax; jc 1f; nop; 1:")
PLANT(late_branch, "mov $20000, %%ecx; 1: dec %%ecx; jnz 1b; test $1, %%al; jz 2f; nop; 2:")
PLANT(jump, "and $1, %%eax; lea 1f(%%rip), %%rcx; add %%rax, %%rcx; jmp *%%rcx; 1: nop; nop")
PLANT(index_register, "and $1, %%eax; mov %%rax, %%r12; mov (%%rdi, %%r12), %%dl")
PLANT(base_register, USE("r13") "add %%rax, %%r13; pxor %%xmm0, %%xmm0; movups %%xmm0, (%%r13)")
PLANT(high_byte, USE("rcx") "shr $3, %%eax; xor %%al, %%ch; prefetcht0 (%%rcx)")
PLANT(from_vector, USE("rcx") "add %%rdi, %%rax; movq %%rax, %%xmm0; movq %%xmm0, %%rcx;"
                              "mov (%%rcx), %%dl")
PLANT(bit_offset, "and $255, %%eax; bt %%rax, (%%rdi)")
PLANT(string_length, "and $7, %%eax; mov %%eax, %%ecx; rep stosb")
PLANT(stack_pointer, "and $8, %%eax; sub %%rax, %%rsp; add %%rax, %%rsp")
PLANT(dividend, "xor %%edx, %%edx; mov $3, %%ecx; div %%rcx")
PLANT(divisor, "or $2, %%eax; mov %%eax, (%%rdi); mov $1, %%eax; cltd; divl (%%rdi)")
PLANT(vector_mask, "vmovq %%rax, %%xmm9; vpmaskmovq (%%rdi), %%ymm9, %%ymm0; vzeroupper")
PLANT(mask_register, "kmovw %%eax, %%k3; vmovdqu64 (%%rdi), %%zmm0%{%%k3%}; vzeroupper")
PLANT(gather, "vpxor %%xmm9, %%xmm9, %%xmm9; vpxor %%xmm0, %%xmm0, %%xmm0;"
              "vpgatherqq %%xmm0, (%%rdi, %%xmm9), %%xmm1")

PLANT(selection, "test %%rax, %%rax; cmovz (%%rdi), %%rcx; lea (%%rax, %%rax), %%rdx; nopl (%%rax)")
PLANT(carry_in_loop, "mov $9, %%ecx; 1: adc %%rax, %%rax; dec %%ecx; jnz 1b")
PLANT(stale_parity, "xor %%ecx, %%ecx; add %%rax, %%rax; bt $0, %%ecx; jc 1f; nop; 1:")
PLANT(narrow_division, "mov %%rax, %%rdx; mov %%rax, %%rcx; mov $9, %%ax; mov $2, %%cl; div %%cl")
PLANT(public_mask, "mov $5, %%ecx; kmovw %%ecx, %%k3; kmovw %%eax, %%k2;"
                   "vmovdqu64 (%%rdi), %%zmm0%{%%k3%}; vpaddq %%zmm0, %%zmm0, %%zmm0%{%%k2%};"
                   "vzeroupper")

static void in_libc(size_t size)
{
    void *(*volatile const copy)(void *, const void *, size_t) = memcpy;
    const uint8_t *const secret = traceSecret(1, size, NULL);

    copy(table, table + 32 + *secret % 2, 64);
}

int main(void)
{
    traceStart();
    CHECK(branch), CHECK(branch_never_taken), CHECK(branch_on_carry), CHECK(late_branch);
    CHECK(jump), CHECK(index_register), CHECK(base_register), CHECK(high_byte), CHECK(from_vector);
    CHECK(bit_offset), CHECK(string_length), CHECK(stack_pointer), CHECK(in_libc);
    CHECK(dividend), CHECK(divisor), CHECK(vector_mask), CHECK(mask_register);
    CHECK(selection), CHECK(carry_in_loop), CHECK(stale_parity), CHECK(narrow_division);
    CHECK(public_mask);
    CHECK(gather); /* which ends the program */
    return 0;
}
