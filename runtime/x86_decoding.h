/* What a trace needs to know of an x86-64 instruction: its length, where it leads, which registers
 * form its addresses, and which general registers it may change. What is not known is refused. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    REGISTERS = 16
};

enum {
    REX_B = 1,
    REX_X = 2,
    REX_R = 4,
    REX_W = 8,
    REX = 0x40
};

typedef enum {
    PLAIN,
    DIVISION,
    CALL,
    CALL_INDIRECT,
    /* These end a block. */
    BRANCH,
    JUMP,
    JUMP_INDIRECT,
    RETURN,
    REFUSED
} instruction_kind;

typedef struct {
    const uint8_t *start, *end;
    const uint8_t *modrm;  /* NULL if it has none */
    const uint8_t *target; /* of a jump, or of an operand relative to rip */
    const char *refusal;
    instruction_kind kind;
    unsigned map, opcode; /* the maps 1, 2 and 3 follow 0F, 0F 38 and 0F 3A */
    unsigned rex, segment, reg, rm, vvvv, vector_length, mask;
    int has_66, has_67, has_repeat, is_vex, is_evex, has_memory;
    unsigned addressing, written; /* a bit for each register */
} instruction;

/* What follows each opcode of the maps 0 and 1.
 *     .  nothing     b  1 byte        z  2 or 4 bytes    v  2, 4 or 8    d  4    q  8
 *     m  ModRM       B  ModRM and b   Z  ModRM and z     x  it is refused */
static const char operands[2][257] = {
    "mmmmbzxxmmmmbzxx" /* 00 */ "mmmmbzxxmmmmbzxx" /* 10 */
    "mmmmbzxxmmmmbzxx" /* 20 */ "mmmmbzxxmmmmbzxx" /* 30 */
    "xxxxxxxxxxxxxxxx" /* 40 */ "................" /* 50 */
    "xxxmxxxxzZbBxxxx" /* 60 */ "bbbbbbbbbbbbbbbb" /* 70 */
    "BZxBmmmmmmmmxmxm" /* 80 */ "....x.....xx...." /* 90 */
    "qqqq..xxbz..xxxx" /* a0 */ "bbbbbbbbvvvvvvvv" /* b0 */
    "BBx.xxBZx.xxxxxx" /* c0 */ "mmmmxxxxxxxxxxxx" /* d0 */
    "xxxxxxxxddxbxxxx" /* e0 */ "xxxxx.mm..xx..mm" /* f0 */,

    "xmxxx.xxxxxxxmxx" /* 00 */ "mmmmmmmmmmmmmmmm" /* 10 */
    "xxxxxxxxmmmmmmmm" /* 20 */ "xxxxxxxxxxxxxxxx" /* 30 */
    "mmmmmmmmmmmmmmmm" /* 40 */ "mxxxmmmmmmmmmmxm" /* 50 */
    "mmmmmmmmmmmmmmmm" /* 60 */ "BBBBmmm.mmmmmmmm" /* 70 */
    "dddddddddddddddd" /* 80 */ "mmmmmmmmmmmmmmmm" /* 90 */
    "xx.mBmxxxxxmBmmm" /* a0 */ "mmxmxxmmmxBmmmmm" /* b0 */
    "mmBmBBBm........" /* c0 */ "mmmmmmmmmmmmmmmm" /* d0 */
    "mmmmmmmmmmmmmmmm" /* e0 */ "mmmmmmmxmmmmmmmx" /* f0 */,
};

/* The general registers that each may write, but for the stack pointer's own steps.
 *     -  none     r  ModRM's reg     m  its r/m     o  the one in the opcode     *  any */
static const char results[2][257] = {
    "*m*r**--*m*r**--" /* 00 */ "*m*r**--*m*r**--" /* 10 */
    "*m*r**--*m*r**--" /* 20 */ "*m*r**----------" /* 30 */
    "----------------" /* 40 */ "--------oooooooo" /* 50 */
    "---r-----r-r----" /* 60 */ "----------------" /* 70 */
    "*m-m--***m*r-r-m" /* 80 */ "****************" /* 90 */
    "****************" /* a0 */ "********oooooooo" /* b0 */
    "*m----*m-*------" /* c0 */ "*m*m------------" /* d0 */
    "----------------" /* e0 */ "------**------*m" /* f0 */,

    "-*---*----------" /* 00 */ "--------------m-" /* 10 */
    "------------rr--" /* 20 */ "----------------" /* 30 */
    "rrrrrrrrrrrrrrrr" /* 40 */ "r---------------" /* 50 */
    "----------------" /* 60 */ "--------rr----m-" /* 70 */
    "----------------" /* 80 */ "****************" /* 90 */
    "--*-mm-----mmm*r" /* a0 */ "**-m--rrr-mmrrrr" /* b0 */
    "**---r-*oooooooo" /* c0 */ "-------r--------" /* d0 */
    "----------------" /* e0 */ "----------------" /* f0 */,
};

static int is_between(unsigned value, unsigned least, unsigned most)
{
    return least <= value && value <= most;
}

static int is_among(const instruction *in, unsigned map, unsigned first, unsigned last)
{
    return in->map == map && is_between(in->opcode, first, last);
}

static int is_opcode(const instruction *in, unsigned map, unsigned opcode)
{
    return is_among(in, map, opcode, opcode);
}

static unsigned extended(unsigned bits, unsigned rex_bit)
{
    return (bits & 7) | (rex_bit ? 8 : 0);
}

static void read_prefixes(instruction *in)
{
    for (;; in->end++) {
        const unsigned byte = *in->end;

        if (byte == 0x66) {
            in->has_66 = 1;
        } else if (byte == 0x67) {
            in->has_67 = 1;
        } else if (byte == 0xf2 || byte == 0xf3) {
            in->has_repeat = 1;
        } else if (byte == 0x64 || byte == 0x65) {
            in->segment = byte;
        } else if (byte != 0xf0 && (byte & 0xe7) != 0x26) {
            break;
        }
    }
    if ((*in->end & 0xf0) == REX) {
        in->rex = *in->end++;
    }
}

/* VEX and EVEX store the bits of REX, and vvvv, inverted. */
static void read_opcode(instruction *in)
{
    const uint8_t *const bytes = in->end;

    if (bytes[0] == 0xc5) {
        in->is_vex = 1, in->map = 1, in->end += 2;
        in->rex = ~(unsigned)bytes[1] >> 5 & REX_R;
        in->vvvv = ~(unsigned)bytes[1] >> 3 & 15, in->vector_length = bytes[1] >> 2 & 1;
    } else if (bytes[0] == 0xc4 || bytes[0] == 0x62) {
        in->rex = (~(unsigned)bytes[1] >> 5 & 7) | (bytes[2] >> 4 & REX_W);
        in->vvvv = ~(unsigned)bytes[2] >> 3 & 15;
        if (bytes[0] == 0xc4) {
            in->is_vex = 1, in->map = bytes[1] & 31, in->end += 3;
            in->vector_length = bytes[2] >> 2 & 1;
        } else {
            /* The registers that APX adds count as a map that is not known. */
            in->is_evex = 1, in->map = bytes[2] & 4 ? bytes[1] & 15 : 15, in->end += 4;
            in->mask = bytes[3] & 7;
        }
    } else if (bytes[0] == 0x0f) {
        in->map = bytes[1] == 0x38 ? 2 : bytes[1] == 0x3a ? 3 : 1;
        in->end += in->map == 1 ? 1 : 2;
    }
    in->opcode = *in->end++;
}

static int operands_of(const instruction *in)
{
    if (in->map < 2) {
        return operands[in->map][in->opcode];
    }
    /* Compilers move 16-bit integers with VMOVW, of the map 5. */
    if (in->map == 2 || is_opcode(in, 5, 0x6e) || is_opcode(in, 5, 0x7e)) {
        return 'm';
    }
    return in->map == 3 ? 'B' : 'x';
}

static int is_relative_to_rip(const instruction *in)
{
    return in->modrm != NULL && (*in->modrm & 0xc7) == 5;
}

static void read_modrm(instruction *in)
{
    const unsigned modrm = *in->end, mod = modrm >> 6;
    unsigned base = modrm & 7;

    in->modrm = in->end++;
    in->reg = extended(modrm >> 3, in->rex & REX_R), in->rm = extended(modrm, in->rex & REX_B);
    in->has_memory = mod != 3;
    if (!in->has_memory) {
        return;
    }
    if (base == RSP) {
        const unsigned sib = *in->end++, index = extended(sib >> 3, in->rex & REX_X);

        in->addressing = index == RSP ? 0 : 1U << index;
        base = sib & 7;
    }
    if (mod == 0 && base == RBP) {
        in->end += 4;
    } else {
        in->addressing |= 1U << extended(base, in->rex & REX_B);
        in->end += mod == 2 ? 4 : mod;
    }
}

static unsigned immediate_bytes(const instruction *in, int form)
{
    const unsigned full = in->has_66 && !(in->rex & REX_W) ? 2 : 4;

    if (is_among(in, 0, 0xf6, 0xf7) && in->reg % 8 < 2) { /* TEST */
        return in->opcode == 0xf6 ? 1 : full;
    }
    if (is_opcode(in, 1, 0x78) && !in->is_evex) { /* AMD's EXTRQ and INSERTQ */
        return 2;
    }
    switch (form) {
    case 'b':
    case 'B':
        return 1;
    case 'z':
    case 'Z':
        return full;
    case 'v':
        return in->rex & REX_W ? 8 : full;
    case 'd':
        return 4;
    case 'q':
        return 8;
    default:
        return 0;
    }
}

static unsigned addressing_of(const instruction *in)
{
    const unsigned count = in->has_repeat ? 1U << RCX : 0;

    if (is_opcode(in, 0, 0x8d) || is_opcode(in, 1, 0x1f)) { /* LEA and NOP */
        return 0;
    }
    if (is_among(in, 0, 0xa4, 0xa5)) { /* MOVS */
        return 1U << RDI | 1U << RSI | count;
    }
    if (is_among(in, 0, 0xaa, 0xab)) { /* STOS */
        return 1U << RDI | count;
    }
    if (is_opcode(in, 0, 0xc9)) { /* LEAVE */
        return 1U << RBP;
    }
    if (in->map == 1 && (in->opcode & 0xe7) == 0xa3 && in->has_memory) { /* BT and its kin */
        return in->addressing | 1U << in->reg;
    }
    return in->addressing;
}

static unsigned written_by(const instruction *in)
{
    const unsigned reg = in->modrm != NULL ? 1U << in->reg : 0;
    const unsigned rm = in->modrm != NULL && !in->has_memory ? 1U << in->rm : 0;
    const unsigned any = (((1U << REGISTERS) - 1) ^ 1U << RSP) | reg | rm;

    if (in->map == 2) { /* its last rows have BMI and ADX */
        return in->opcode >= 0xe0 ? reg | 1U << in->vvvv : 0;
    }
    if (in->map == 3) { /* PEXTR, PCMPESTRI and RORX */
        return is_among(in, 3, 0x14, 0x17) || is_among(in, 3, 0x60, 0x63) || in->opcode == 0xf0
                   ? any
                   : 0;
    }
    switch (in->map < 2 ? results[in->map][in->opcode] : '*') {
    case '-':
        return 0;
    case 'r':
        return reg;
    case 'm':
        return rm;
    case 'o':
        return 1U << extended(in->opcode, in->rex & REX_B);
    default:
        return any;
    }
}

static int uses_mmx(const instruction *in)
{
    if (in->is_vex || in->is_evex || in->has_repeat) {
        return 0;
    }
    return is_opcode(in, 1, 0x2a) || is_among(in, 1, 0x2c, 0x2d) ||
           (!in->has_66 && (is_among(in, 1, 0x60, 0x7f) || is_among(in, 1, 0xc4, 0xc5) ||
                               is_among(in, 1, 0xd0, 0xff) || is_among(in, 2, 0, 0x1f) ||
                               is_opcode(in, 3, 0x0f)));
}

static const char *refusal_of(const instruction *in, int form)
{
    const unsigned extension = in->reg % 8;

    if (is_among(in, 2, 0x90, 0x93) || is_among(in, 2, 0xa0, 0xa3) || is_among(in, 2, 0xc6, 0xc7)) {
        return "a gather or scatter, whose addresses may be secret";
    }
    /* The last three are XOP, XBEGIN and far jumps. */
    if (form == 'x' || uses_mmx(in) || (in->has_67 && (in->addressing || form == 'q')) ||
        ((is_opcode(in, 0, 0x8f) || is_among(in, 0, 0xc6, 0xc7)) && extension != 0) ||
        (is_opcode(in, 0, 0xff) && (extension == 3 || extension == 5))) {
        return "an instruction that this check cannot follow";
    }
    return NULL;
}

static instruction_kind kind_of(const instruction *in)
{
    const unsigned extension = in->reg % 8;

    if (is_among(in, 0, 0x70, 0x7f) || is_among(in, 1, 0x80, 0x8f)) {
        return BRANCH;
    }
    switch (in->map == 0 ? in->opcode : 0) {
    case 0xc3:
        return RETURN;
    case 0xe8:
        return CALL;
    case 0xe9:
    case 0xeb:
        return JUMP;
    case 0xf6:
    case 0xf7:
        return extension >= 6 ? DIVISION : PLAIN;
    case 0xff:
        return extension == 2 ? CALL_INDIRECT : extension == 4 ? JUMP_INDIRECT : PLAIN;
    default:
        return PLAIN;
    }
}

static int32_t read_signed(const uint8_t *bytes, unsigned count)
{
    int32_t value = *bytes < 128 ? *bytes : *bytes - 256;

    if (count == 4) {
        memcpy(&value, bytes, 4);
    }
    return value;
}

static instruction decode(const uint8_t *start)
{
    instruction in = {.start = start, .end = start};

    read_prefixes(&in);
    read_opcode(&in);

    const int form = operands_of(&in);

    if (form == 'm' || form == 'B' || form == 'Z') {
        read_modrm(&in);
    }
    const unsigned immediate = immediate_bytes(&in, form);

    in.end += immediate;
    in.addressing = addressing_of(&in);
    in.written = written_by(&in);
    in.refusal = refusal_of(&in, form);
    in.kind = in.refusal != NULL ? REFUSED : kind_of(&in);
    if (in.kind == BRANCH || in.kind == JUMP || in.kind == CALL) {
        in.target = in.end + read_signed(in.end - immediate, immediate);
    } else if (is_relative_to_rip(&in)) {
        in.target = in.end + read_signed(in.modrm + 1, 4);
    }
    return in;
}
