/* Runs a function on the processor itself, and gives a digest of its trace: of every branch, every
 * address, every mask on an access, and the operands of every division.
 *
 * Each block of its instructions is copied when it is first reached, with notes between them. The
 * copies jump to one another, and call and return as the originals do. Where a copy has to ask for
 * something, it leaves through the gate, which calls serve(). */
#include "x86_copying.h"

#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096,
    AREA_BYTES = 12 << 20,
    MOST_BLOCKS = 1 << 16,
    MOST_REQUESTS = 1 << 18,
    MOST_STAND_INS = 16,
    SAMPLES = 1 << 12
};

typedef struct {
    uint64_t words[2];
} digest;

typedef struct {
    const uint8_t *original, *copy;
    uint64_t instructions;
} block;

typedef struct {
    enum {
        TO_LINK,
        TO_LOOK_UP,
        TO_SAMPLE,
        TO_REFUSE
    } purpose;
    const uint8_t *place; /* in the original code */
    uint8_t *copy;        /* where to go on; for TO_LINK, the end of the jump */
    const char *what;
} request;

/* The digest after some note, and that note. */
typedef struct {
    digest so_far;
    const uint8_t *place;
    const char *what;
} sample;

typedef void any_function(void);

/* The code is in the program's own data, so that rip reaches that data from it. Its first area has
 * the blocks, and the second their seldom taken ways out. */
static uint8_t code[2][AREA_BYTES] __attribute__((aligned(PAGE_BYTES)));
static uint8_t saved_vectors[PAGE_BYTES] __attribute__((aligned(64)));
static block blocks[2 * MOST_BLOCKS];
static request requests[MOST_REQUESTS];

static struct {
    uint8_t *aside, *entrance, *gate;
    uint32_t blocks, requests, stand_ins;
    const uint8_t *replaced[MOST_STAND_INS], *stand_in[MOST_STAND_INS];
    int can_sample;
} copies;

/* What the written code reads and writes. */
static struct {
    digest digest;
    uint64_t instructions, first_stack, gate_stack, notes_to_go, stride;
    const uint8_t *destination;
    uint32_t request;
    sample *next_sample, *end_of_samples;
} trace;

/* Ends the program. The place may be NULL. */
__attribute__((noreturn)) void giveUp(const char *reason, const uint8_t *place);

static const uint8_t *code_of(any_function *function)
{
    const uint8_t *address;

    memcpy((void *)&address, (const void *)&function, sizeof address);
    return address;
}

/* A call of the first then runs the second, and does not trace it. */
static void stand_in_for(any_function *replaced, any_function *stand_in)
{
    copies.replaced[copies.stand_ins] = code_of(replaced);
    copies.stand_in[copies.stand_ins++] = code_of(stand_in);
}

static void change_area(void)
{
    uint8_t *const other = copies.aside;

    copies.aside = out;
    out = other;
}

static void put_request(request wanted)
{
    PUT("\xc7\x05"); /* mov dword [trace.request] */
    put_distance(&trace.request, 4);
    put(&copies.requests, 4);
    PUT_AT("\xe9", copies.gate);
    requests[copies.requests++] = wanted;
}

/* Ends a jump or call with the way to a request, after which it goes on with what follows. */
static void lead_to(request wanted)
{
    put_distance(copies.aside, 0);
    wanted.copy = out;
    change_area();
    put_request(wanted);
    change_area();
}

static void link_to(const uint8_t *original)
{
    lead_to((request){.purpose = TO_LINK, .place = original});
}

/* Of the value in mm2. */
static void note(const instruction *in, const char *what)
{
    mix_into_digest();
    if (copies.can_sample) {
        put_store(&borrowed_as_base, RCX);
        put_load(RCX, &trace.notes_to_go);
        PUT("\x48\x8d\x49\xff"); /* lea rcx, [rcx - 1] */
        put_store(&trace.notes_to_go, RCX);
        PUT("\xe3\x02\xeb\x05\xe9"); /* jrcxz to the second jump; jmp past it; jmp */
        lead_to((request){.purpose = TO_SAMPLE, .place = in->start, .what = what});
        put_load(RCX, &borrowed_as_base);
    }
}

static void note_registers(const instruction *in, unsigned registers)
{
    for (unsigned reg = 0; registers >> reg != 0; reg++) {
        if (registers >> reg & 1) {
            take_register(reg, 8);
            note(in, "an address");
        }
    }
}

static void note_mask(const instruction *in)
{
    if (in->has_memory && in->mask != 0) {
        take_mask_register(in);
        note(in, "the mask of an access");
    } else if (in->is_vex &&
               (is_among(in, 2, 0x2c, 0x2f) || is_opcode(in, 2, 0x8c) || is_opcode(in, 2, 0x8e))) {
        take_mask_vector(in);
        note(in, "the mask of an access");
    }
}

static void note_division(const instruction *in)
{
    const unsigned width = in->opcode == 0xf6 ? 1 : in->rex & REX_W ? 8 : in->has_66 ? 2 : 4;

    take_register(RAX, width == 1 ? 2 : width);
    note(in, "a division");
    if (width > 1) {
        take_register(RDX, width);
        note(in, "a division");
    }
    put_store(&borrowed, RCX);
    load_operand(in, width);
    take_register(RCX, width);
    put_load(RCX, &borrowed);
    note(in, "a division");
}

/* Each such jump or call remembers its last destination, in its request. */
static void copy_indirect(const instruction *in)
{
    put_store(&borrowed, RCX);
    load_operand(in, 8);
    take_register(RCX, 8);
    note(in, "a jump");
    put_store((const void *)&trace.destination, RCX);
    put_byte(in->kind == CALL_INDIRECT ? 0xe8 : 0xe9);
    put_distance(copies.aside, 0);

    const request *const last = requests + copies.requests;

    change_area();
    PUT_AT("\x0f\xfb\x15", (const void *)&last->place); /* psubq mm2 */
    PUT("\x48\x0f\x7e\xd1"                              /* movq rcx, mm2 */
        "\xe3\x16");                                    /* jrcxz past the request */
    put_load(RCX, &borrowed);
    put_request((request){.purpose = TO_LOOK_UP});
    put_load(RCX, &borrowed);
    PUT_AT("\xff\x25", (const void *)&last->copy); /* jmp */
    change_area();
}

/* A branch on a secret may go the same way for all that are tried, as a test for one value does.
 * The parity of what it tests still differs. So that is noted, where the flag is known to be of
 * that test: after integer arithmetic, CMP or TEST, with nothing but MOV or LEA in between. */
static int has_parity_after(const instruction *in, int had_parity)
{
    if (is_among(in, 0, 0x88, 0x8d) || is_among(in, 0, 0xb0, 0xbf)) {
        return had_parity;
    }
    return is_among(in, 0, 0, 0x3d) || is_among(in, 0, 0x80, 0x85) || is_among(in, 0, 0xa8, 0xa9) ||
           (is_among(in, 0, 0xf6, 0xf7) && in->reg % 8 == 0);
}

static void copy_with_notes(const instruction *in, int has_parity)
{
    switch (in->kind) {
    case BRANCH:
        take_condition(in, has_parity);
        note(in, "a branch");
        put_byte(0x0f);
        put_byte(0x80 | (in->opcode & 15));
        link_to(in->target);
        put_byte(0xe9);
        link_to(in->end);
        break;
    case CALL:
    case JUMP:
        put_byte(in->kind == CALL ? 0xe8 : 0xe9);
        link_to(in->target);
        break;
    case CALL_INDIRECT:
    case JUMP_INDIRECT:
        copy_indirect(in);
        break;
    case REFUSED:
        put_request((request){.purpose = TO_REFUSE, .place = in->start, .what = in->refusal});
        break;
    case DIVISION:
        note_division(in);
        copy(in);
        break;
    default:
        note_mask(in);
        copy(in);
    }
}

static void require_room(void)
{
    if (distance(code[0], out) > AREA_BYTES - PAGE_BYTES ||
        distance(code[1], copies.aside) > AREA_BYTES - PAGE_BYTES ||
        copies.requests > MOST_REQUESTS - 16 || copies.blocks == MOST_BLOCKS) {
        giveUp("the call runs more code than this check has room for", NULL);
    }
}

/* A register is noted when it first forms an address, and again once it may have changed. The stack
 * pointer forms some unnamed, so it is noted as it changes, unless that is by a constant. */
static void copy_block(block *own)
{
    instruction in = {.end = own->original, .kind = PLAIN};
    unsigned noted = 0;
    int has_parity = 0;

    own->copy = out;
    PUT_AT("\x0f\xd4\x1d", &own->instructions); /* paddq mm3 */
    for (; in.kind < BRANCH; own->instructions++) {
        require_room();
        in = decode(in.end);
        note_registers(&in, in.addressing & ~noted & ~(1U << RSP));
        copy_with_notes(&in, has_parity);
        if (in.kind == PLAIN && !is_among(&in, 0, 0x80, 0x83)) {
            note_registers(&in, in.written & 1U << RSP);
        }
        noted = in.kind == PLAIN ? (noted | in.addressing) & ~in.written : 0;
        has_parity = has_parity_after(&in, has_parity);
    }
}

static int copy_way_out(block *own)
{
    for (unsigned i = 0; i < copies.stand_ins; i++) {
        if (copies.replaced[i] == own->original) {
            own->copy = out;
            PUT("\xff\x25\0\0\0\0"); /* jmp to the address that follows */
            put((const void *)(copies.stand_in + i), 8);
            return 1;
        }
    }
    return 0;
}

static const uint8_t *copy_of(const uint8_t *original)
{
    const size_t slots = sizeof blocks / sizeof *blocks;
    size_t slot = ((uintptr_t)original * 0x9e3779b97f4a7c15 >> 32) % slots;

    while (blocks[slot].original != NULL && blocks[slot].original != original) {
        slot = (slot + 1) % slots;
    }
    if (blocks[slot].original == NULL) {
        require_room();
        blocks[slot].original = original;
        copies.blocks++;
        if (!copy_way_out(blocks + slot)) {
            copy_block(blocks + slot);
        }
    }
    return blocks[slot].copy;
}

/* It sets the destination. */
static void serve(void)
{
    request *const asked = requests + trace.request;

    switch (asked->purpose) {
    case TO_LINK:
        trace.destination = copy_of(asked->place);
        aim(asked->copy, trace.destination);
        break;
    case TO_LOOK_UP:
        asked->place = trace.destination;
        trace.destination = asked->copy = (uint8_t *)copy_of(asked->place);
        break;
    case TO_SAMPLE:
        *trace.next_sample++ = (sample){trace.digest, asked->place, asked->what};
        trace.notes_to_go = trace.next_sample < trace.end_of_samples ? trace.stride : 0;
        trace.destination = asked->copy;
        break;
    default:
        giveUp(asked->what, asked->place);
    }
}

static void put_digest_away(void)
{
    PUT_AT("\x0f\x7f\x05", trace.digest.words);     /* movq, from mm0 */
    PUT_AT("\x0f\x7f\x0d", trace.digest.words + 1); /* from mm1 */
    PUT_AT("\x0f\x7f\x1d", &trace.instructions);    /* from mm3 */
}

static void put_entrance(void)
{
    PUT("\x0f\xef\xc0\x0f\xef\xc9\x0f\xef\xdb"); /* pxor mm0, mm1 and mm3 with themselves */
    PUT("\x55\x48\x89\xe5");                     /* push rbp; mov rbp, rsp */
    put_load(RSP, &trace.first_stack);
    PUT_AT("\xff\x15", (const void *)&trace.destination); /* call */
    put_digest_away();
    PUT("\x0f\x77\xc9\xc3"); /* emms; leave; ret */
}

static void put_vectors(int restores)
{
    PUT("\xb8\xe6\0\0\0\x31\xd2\x0f\xae"); /* eax = the state from SSE to AVX-512; edx = 0 */
    /* XSAVE or XRSTOR; else FXSAVE or FXRSTOR */
    put_byte((__builtin_cpu_supports("avx") ? 0x25 : 0x05) | (restores ? 8 : 0));
    put_distance(saved_vectors, 0);
}

/* It keeps all that a C function may change. */
static void put_gate(void)
{
    PUT("\x48\x8d\x64\x24\x80"               /* lea rsp, [rsp - 128], past the red zone */
        "\x9c\x50\x51\x52\x56\x57"           /* push the flags, rax, rcx, rdx, rsi and rdi */
        "\x41\x50\x41\x51\x41\x52\x41\x53"); /* and r8 to r11 */
    put_store(&trace.gate_stack, RSP);
    PUT("\x48\x83\xe4\xf0"); /* and rsp, -16 */
    put_vectors(0);
    put_digest_away();
    put_constant(RAX, (uintptr_t)code_of(serve));
    PUT("\xff\xd0"); /* call rax */
    put_vectors(1);
    put_load(RSP, &trace.gate_stack);
    PUT("\x41\x5b\x41\x5a\x41\x59\x41\x58\x5f\x5e\x5a\x59\x58\x9d" /* pop them all */
        "\x48\x8d\xa4\x24\x80\0\0\0");                             /* lea rsp, [rsp + 128] */
    PUT_AT("\xff\x25", (const void *)&trace.destination);          /* jmp */
}

/* Forgets all copies. Those that can take samples are slower. */
static void start_copying(int can_sample)
{
    if (mprotect(code, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
        giveUp("this system does not let a program write code", NULL);
    }
    /* Each run begins at the same depth, well below whoever asks for it. */
    trace.first_stack = ((uintptr_t)__builtin_frame_address(0) / PAGE_BYTES - 4) * PAGE_BYTES;
    memset(blocks, 0, sizeof blocks);
    copies.blocks = copies.requests = 0;
    copies.can_sample = can_sample;
    copies.aside = code[1];
    copies.entrance = out = code[0];
    put_entrance();
    copies.gate = out;
    put_gate();
}

static digest run_traced(void (*function)(size_t), size_t argument)
{
    void (*enter)(size_t);

    memcpy((void *)&enter, (const void *)&copies.entrance, sizeof enter);
    trace.destination = copy_of(code_of((any_function *)function));
    enter(argument);
    return trace.digest;
}
