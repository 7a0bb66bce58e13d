/* Writes x86-64 code: copies of instructions that work where they now stand, and notes.
 *
 * A note mixes a value into the digest of a trace. The digest is in mm0 and mm1, since compilers
 * leave the MMX registers alone and their arithmetic keeps the flags. mm2 holds the value, and mm3
 * counts instructions. */
#include "x86_decoding.h"

#define PUT(bytes) put(bytes, sizeof(bytes) - 1)
/* An instruction that ends with an address relative to rip. */
#define PUT_AT(bytes, address) (PUT(bytes), put_distance(address, 0))

static uint8_t *out;

/* For registers that the written code borrows. Its stack is the traced code's own. */
static uint64_t borrowed, borrowed_as_base, stored_mask;

static void put(const void *bytes, size_t count)
{
    memcpy(out, bytes, count);
    out += count;
}

static void put_byte(unsigned byte)
{
    *out++ = (uint8_t)byte;
}

static int64_t distance(const void *from, const void *to)
{
    return (int64_t)((uintptr_t)to - (uintptr_t)from);
}

/* The instruction has so many bytes after it. */
static void put_distance(const void *address, ptrdiff_t bytes_after)
{
    const int32_t bytes = (int32_t)distance(out + 4 + bytes_after, address);

    put(&bytes, 4);
}

/* Gives the jump that ends there another destination. */
static void aim(uint8_t *end, const void *destination)
{
    const int32_t bytes = (int32_t)distance(end, destination);

    memcpy(end - 4, &bytes, 4);
}

static void put_move(unsigned opcode, unsigned reg, const void *slot)
{
    put_byte(REX | REX_W | (reg >= 8 ? REX_R : 0));
    put_byte(opcode);
    put_byte(reg % 8 << 3 | 5);
    put_distance(slot, 0);
}

static void put_store(const void *slot, unsigned reg)
{
    put_move(0x89, reg, slot);
}

static void put_load(unsigned reg, const void *slot)
{
    put_move(0x8b, reg, slot);
}

static void put_constant(unsigned reg, uint64_t value)
{
    put_byte(REX | REX_W | (reg >= 8 ? REX_B : 0));
    put_byte(0xb8 + reg % 8);
    put(&value, 8);
}

/* A shared library's data is out of reach of rip. A register that the instruction does not name
 * then holds the address. */
static void copy_far(const instruction *in)
{
    unsigned base = RBP;

    while (base == in->reg % 8 || base == in->vvvv % 8) {
        base++;
    }
    const unsigned reg = extended(base, in->rex & REX_B);

    put_store(&borrowed_as_base, reg);
    put_constant(reg, (uintptr_t)in->target);
    put(in->start, (size_t)(in->modrm - in->start));
    put_byte(0x80 | (*in->modrm & 0x38) | base);
    PUT("\0\0\0\0");
    put(in->modrm + 5, (size_t)(in->end - in->modrm - 5));
    put_load(reg, &borrowed_as_base);
}

static void copy(const instruction *in)
{
    const int64_t reach = INT32_MAX - 64;

    if (!is_relative_to_rip(in)) {
        put(in->start, (size_t)(in->end - in->start));
    } else if (distance(out, in->target) > reach || distance(out, in->target) < -reach) {
        copy_far(in);
    } else {
        const ptrdiff_t immediate = in->end - in->modrm - 5;

        put(in->start, (size_t)(in->modrm + 1 - in->start));
        put_distance(in->target, immediate);
        put(in->modrm + 5, (size_t)immediate);
    }
}

/* Moves the r/m operand of a division or an indirect jump into rcx. */
static void load_operand(const instruction *in, unsigned width)
{
    const unsigned rex = (in->rex & ~(unsigned)REX_R) | (width == 8 ? REX | REX_W : 0);
    uint8_t bytes[32] = {0}, *next = bytes;

    if (in->segment != 0) {
        *next++ = (uint8_t)in->segment;
    }
    if (width == 2) {
        *next++ = 0x66;
    }
    if (rex != 0) {
        *next++ = (uint8_t)rex;
    }
    *next++ = width == 1 ? 0x8a : 0x8b;
    memcpy(next, in->modrm, (size_t)(in->end - in->modrm));
    *next = (uint8_t)((*next & 0xc7) | RCX << 3);

    instruction load = decode(bytes);

    load.target = in->target;
    copy(&load);
}

/* These four put a value into mm2. This one takes the low bytes of a register. */
static void take_register(unsigned reg, unsigned width)
{
    put_byte(REX | REX_W | (reg >= 8 ? REX_B : 0));
    PUT("\x0f\x6e"); /* movq mm2, reg */
    put_byte(0xd0 | reg % 8);
    if (width < 8) {
        PUT("\x0f\x73\xf2"); /* psllq mm2 */
        put_byte(64 - 8 * width);
        PUT("\x0f\x73\xd2"); /* psrlq mm2 */
        put_byte(64 - 8 * width);
    }
}

/* Whether the branch is taken, and perhaps the parity of the result that it tests. */
static void take_condition(const instruction *in, int with_parity)
{
    put_store(&borrowed, RAX);
    PUT("\xb8\0\0\0\0\x0f"); /* mov eax, 0; setcc al */
    put_byte(0x90 | (in->opcode & 15));
    put_byte(0xc0);
    if (with_parity) {
        PUT("\x0f\x9a\xc4"); /* setp ah */
    }
    take_register(RAX, 8);
    put_load(RAX, &borrowed);
}

static void take_mask_register(const instruction *in)
{
    PUT("\xc4\xe1\xf8\x91"); /* kmovq [stored_mask], k */
    put_byte(in->mask << 3 | 5);
    put_distance(&stored_mask, 0);
    PUT_AT("\x0f\x6f\x15", &stored_mask); /* movq mm2 */
}

/* The signs of the vector that masks an AVX load or store. */
static void take_mask_vector(const instruction *in)
{
    const int has_words = in->opcode >= 0x8c ? (in->rex & REX_W) != 0 : in->opcode % 2 != 0;

    put_store(&borrowed, RAX);
    put_byte(0xc4); /* vmovmskps or vmovmskpd eax, vvvv */
    put_byte(in->vvvv >= 8 ? 0xc1 : 0xe1);
    put_byte(0x78 | in->vector_length << 2 | (unsigned)has_words);
    put_byte(0x50);
    put_byte(0xc0 | in->vvvv % 8);
    take_register(RAX, 8);
    put_load(RAX, &borrowed);
}

/* Each step can be undone, so traces that differ in one value never have the same digest. */
static void mix_into_digest(void)
{
    PUT("\x0f\xef\xc2"   /* pxor mm0, mm2 */
        "\x0f\xd4\xc8"   /* paddq mm1, mm0 */
        "\x0f\xd4\xc1"); /* paddq mm0, mm1 */
}
