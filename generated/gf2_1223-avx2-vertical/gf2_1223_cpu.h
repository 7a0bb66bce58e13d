/* What the processor and its operating system can run. This asks each time, and keeps no state. */
#ifndef GF2_1223_CPU_H
#define GF2_1223_CPU_H

enum {
    GF2_1223_CPU_SSE2 = 1 << 0,
    GF2_1223_CPU_PCLMUL = 1 << 1,
    GF2_1223_CPU_AVX2 = 1 << 2,
    GF2_1223_CPU_BMI2 = 1 << 3,
    GF2_1223_CPU_ADX = 1 << 4,
    GF2_1223_CPU_VPCLMULQDQ = 1 << 5,
    GF2_1223_CPU_AVX512F = 1 << 6,
    GF2_1223_CPU_AVX512VL = 1 << 7,
    GF2_1223_CPU_AVX512BW = 1 << 8,
    GF2_1223_CPU_AVX512DQ = 1 << 9,
    GF2_1223_CPU_AVX512IFMA = 1 << 10,
    GF2_1223_CPU_PMULL = 1 << 11,
    GF2_1223_CPU_ASIMD = 1 << 12,
    GF2_1223_CPU_GFNI = 1 << 13,
};

#if defined(__x86_64__)

typedef struct {
    unsigned eax, ebx, ecx, edx;
} gf2_1223_cpu_leaf;

/* Not by <cpuid.h>, whose macro __cpuid collides with a function in Microsoft's headers. */
static inline gf2_1223_cpu_leaf gf2_1223_cpu_ask(unsigned number)
{
    gf2_1223_cpu_leaf r = {0, 0, 0, 0};

    __asm__ __volatile__("cpuid"
                         : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx)
                         : "a"(number), "c"(0));
    return r;
}

/* The registers that the operating system saves. The others fault. Call only with OSXSAVE. */
static inline unsigned gf2_1223_cpu_saved_registers(void)
{
    unsigned low = 0;
    unsigned high = 0;

    __asm__ __volatile__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

#ifdef __APPLE__
#include <stddef.h>

/* <sys/sysctl.h> does not compile under strict POSIX. */
int sysctlbyname(const char *, void *, size_t *, void *, size_t);

/* macOS saves AVX-512's registers only from a thread's first use of them, so XGETBV says no.
 * Before Darwin 21.3, which is macOS 12.2, a signal could corrupt the mask registers. */
static inline int gf2_1223_cpu_saves_zmm_on_demand(void)
{
    int has_avx512 = 0;
    char release[64] = {0};
    size_t sizes[2] = {sizeof has_avx512, sizeof release - 1};
    unsigned version[2] = {0, 0};

    if (sysctlbyname("hw.optional.avx512f", &has_avx512, &sizes[0], NULL, 0) != 0 ||
        sysctlbyname("kern.osrelease", release, &sizes[1], NULL, 0) != 0) {
        return 0;
    }
    for (size_t i = 0, part = 0; release[i] != 0 && part < 2; i++) {
        if (release[i] >= '0' && release[i] <= '9') {
            version[part] = 10 * version[part] + (unsigned)(release[i] - '0');
        } else {
            part++;
        }
    }
    return has_avx512 && (version[0] > 21 || (version[0] == 21 && version[1] >= 3));
}
#else
static inline int gf2_1223_cpu_saves_zmm_on_demand(void)
{
    return 0;
}
#endif

/* Family 0x19, or 0x17 from model 0x30 on. Its earlier models split a 256-bit operation in two. */
static inline int gf2_1223_cpu_is_zen_2_to_4(void)
{
    const unsigned signature = gf2_1223_cpu_ask(1).eax;
    const unsigned family = signature & 0x0ff00f00;

    return family == 0x00a00f00 || (family == 0x00800f00 && (signature & 0x000f0000) >= 0x00030000);
}

static inline unsigned gf2_1223_cpu_if(unsigned bits, unsigned position, unsigned feature)
{
    return bits >> position & 1 ? feature : 0;
}

static inline unsigned gf2_1223_cpu_features(void)
{
    const unsigned osxsave_and_avx = 3U << 27;
    const unsigned up_to_ymm = 0x06;
    const unsigned up_to_zmm = 0xe6; /* also the mask registers, and zmm16 to zmm31 */
    const gf2_1223_cpu_leaf first = gf2_1223_cpu_ask(1);
    const unsigned early = gf2_1223_cpu_if(first.edx, 26, GF2_1223_CPU_SSE2) |
                           gf2_1223_cpu_if(first.ecx, 1, GF2_1223_CPU_PCLMUL);

    if (gf2_1223_cpu_ask(0).eax < 7) {
        return early;
    }
    const gf2_1223_cpu_leaf later = gf2_1223_cpu_ask(7);
    const unsigned on_words =
        gf2_1223_cpu_if(later.ebx, 8, GF2_1223_CPU_BMI2) |
            gf2_1223_cpu_if(later.ebx, 19, GF2_1223_CPU_ADX);
    const unsigned on_ymm = gf2_1223_cpu_if(later.ebx, 5, GF2_1223_CPU_AVX2) |
                            gf2_1223_cpu_if(later.ecx, 8, GF2_1223_CPU_GFNI) |
                            gf2_1223_cpu_if(later.ecx, 10, GF2_1223_CPU_VPCLMULQDQ);
    const unsigned on_zmm = gf2_1223_cpu_if(later.ebx, 16, GF2_1223_CPU_AVX512F) |
                            gf2_1223_cpu_if(later.ebx, 31, GF2_1223_CPU_AVX512VL) |
                            gf2_1223_cpu_if(later.ebx, 30, GF2_1223_CPU_AVX512BW) |
                            gf2_1223_cpu_if(later.ebx, 17, GF2_1223_CPU_AVX512DQ) |
                            gf2_1223_cpu_if(later.ebx, 21, GF2_1223_CPU_AVX512IFMA);
    const int has_avx = (first.ecx & osxsave_and_avx) == osxsave_and_avx;
    const unsigned saved = has_avx ? gf2_1223_cpu_saved_registers() : 0;

    if ((saved & up_to_ymm) != up_to_ymm) {
        return early | on_words;
    }
    const int has_zmm =
        on_zmm != 0 && ((saved & up_to_zmm) == up_to_zmm || gf2_1223_cpu_saves_zmm_on_demand());

    return early | on_words | on_ymm | (has_zmm ? on_zmm : 0);
}

#elif defined(__aarch64__)

/* OpenBSD has had FreeBSD's way to ask only since 7.6. */
#if (defined(__FreeBSD__) || defined(__OpenBSD__)) && defined(__has_include)
#if __has_include(<sys/auxv.h>)
#define GF2_1223_CPU_HAS_ELF_AUX_INFO
#endif
#endif

#if defined(__linux__) || defined(GF2_1223_CPU_HAS_ELF_AUX_INFO)
#include <sys/auxv.h>

static inline int gf2_1223_cpu_has_pmull(void)
{
    const unsigned long pmull = 1UL << 4; /* HWCAP_PMULL, which not every C library defines */
    unsigned long capabilities = 0;

#ifdef __linux__
    capabilities = getauxval(AT_HWCAP);
#else
    (void)elf_aux_info(AT_HWCAP, &capabilities, sizeof capabilities);
#endif
    return (capabilities & pmull) != 0;
}

#elif defined(_WIN32)

/* As <windows.h> has it, without that header's macros. */
__declspec(dllimport) int __stdcall IsProcessorFeaturePresent(unsigned long);

static inline int gf2_1223_cpu_has_pmull(void)
{
    return IsProcessorFeaturePresent(30); /* PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE */
}

#else

/* Every Apple processor has PMULL. Elsewhere, only the compiler's flags can vouch for it. */
static inline int gf2_1223_cpu_has_pmull(void)
{
#if defined(__APPLE__) || defined(__ARM_FEATURE_AES) || defined(__ARM_FEATURE_CRYPTO)
    return 1;
#else
    return 0;
#endif
}

#endif

static inline unsigned gf2_1223_cpu_features(void)
{
    return GF2_1223_CPU_ASIMD | (gf2_1223_cpu_has_pmull() ? GF2_1223_CPU_PMULL : 0);
}

#else

static inline unsigned gf2_1223_cpu_features(void)
{
    return 0;
}

#endif

/* 1 if every one of the wanted GF2_1223_CPU_* features is there. */
static inline int gf2_1223_cpu_has(unsigned wanted)
{
    return (gf2_1223_cpu_features() & wanted) == wanted;
}

#endif
