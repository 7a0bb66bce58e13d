/* Prints the operands, flags, sum and new flags of ADOX, with each way to name its operands. */
#include <stdint.h>
#include <stdio.h>

enum {
    CARRY = 0x001,
    SIGN_ZERO_HALF_PARITY = 0x0d4,
    OVERFLOW = 0x800
};

uint64_t addend;

/* The stack pointer first steps over the red zone. The addend is then at 8(%rsp) too. */
#define SHOW(destination, instruction)                                                             \
    do {                                                                                           \
        uint64_t sum = a, after = flags;                                                           \
        __asm__ volatile("lea -128(%%rsp), %%rsp; push %2; push %2; push %1; popfq;" instruction   \
                         "; pushfq; pop %1; lea 144(%%rsp), %%rsp"                                 \
                         : destination(sum), "+&S"(after)                                          \
                         : "d"(addend)                                                             \
                         : "cc", "memory");                                                        \
        printf("%lx %lx %lx %lx %lx\n", a, addend, flags, sum,                                     \
            after &(CARRY | SIGN_ZERO_HALF_PARITY | OVERFLOW));                                    \
    } while (0)

static void show_each_form(uint64_t a, uint64_t flags)
{
    SHOW("+&a", "adox %2, %0");
    SHOW("+&c", "xchg %2, %%rax; adox %%rax, %0; xchg %2, %%rax");
    SHOW("+&c", "xchg %0, %%r15; adox %2, %%r15; xchg %0, %%r15");
    SHOW("+&r", "adox 8(%%rsp), %0");
    SHOW("+&r", "adox addend(%%rip), %0");
}

int main(void)
{
    static const uint64_t values[] = {
        0,
        1,
        INT64_MAX,
        UINT64_C(1) << 63,
        UINT64_C(0xfedcba9876543211),
        UINT64_MAX,
    };
    enum {
        COUNT = sizeof values / sizeof *values
    };

    for (int pair = 0; pair < COUNT * COUNT; pair++) {
        addend = values[pair % COUNT];
        for (int set = 0; set < 8; set++) {
            unsigned flags = (set & 1 ? CARRY : 0) | (set & 2 ? SIGN_ZERO_HALF_PARITY : 0);
            show_each_form(values[pair / COUNT], set & 4 ? flags | OVERFLOW : flags);
        }
    }
    return 0;
}
