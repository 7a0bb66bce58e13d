"""Which names can prefix a bundle's symbols, and name its header and its library."""

import re

from etagen.errors import EtagenError
from etagen.identifiers import KEYWORDS
from etagen.notation.quoting import quote

MAX_LENGTH = 48

_ISO_C_HEADERS = """
    assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign
    stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath
    threads time uchar wchar wctype
"""
_POSIX_HEADERS = """
    aio cpio dirent dlfcn endian fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen libintl
    monetary mqueue ndbm netdb nl_types poll pthread pwd regex sched search semaphore spawn strings
    syslog tar termios ulimit unistd utime utmpx wordexp
"""
# Those of glibc, musl, macOS, Windows and the compilers, and of what the benchmark compares with.
_SYSTEM_HEADERS = """
    alloca byteswap elf err error execinfo features getopt link malloc memory paths syscall ucontext
    availability availabilityinternal gethostuuid pthread_impl runetype targetconditionals xlocale
    corecrt crtdefs io process sal vadefs vcruntime winbase windef windows winnt
    arm_acle arm_bf16 arm_fp16 arm_neon arm_vector_types cet cpuid mm3dnow mm_malloc syslimits
    unwind gf2x gmp
"""
_HEADERS = frozenset((_ISO_C_HEADERS + _POSIX_HEADERS + _SYSTEM_HEADERS).split())
# immintrin.h includes about a hundred of these, and each compiler release adds more.
_INTRINSICS_HEADER = re.compile(r".*intrin(?:_.*)?")
# What compilers link unasked or POSIX reserves; the rest of glibc, musl, the BSDs and the
# compilers; macOS; Windows; and what the programs of most systems load.
_LIBRARY_NAMES = """
    c m dl rt l y trace xnet gcc gcc_eh gcc_s
    anl brokenlocale c_malloc_debug c_nonshared crypt g mcheck memusage mvec nsl pcprofile resolv
    thread_db util kvm socket sys thr asan atomic backtrace cc1 compiler_rt cxxrt gcov gfortran gomp
    hwasan itm lsan omp quadmath ssp ssp_nonshared tsan ubsan
    system info objc proc
    advapi32 cygwin gdi32 gmon kernel32 mingw32 mingwex mingwthrd moldname msvcrt ntdll shell32 ucrt
    ucrtbase user32 winpthread ws2_32
    acl attr bz2 cap crypto curl curses edit expat ffi gcrypt gnutls intl lzma ncurses nettle pam
    readline selinux sodium sqlite3 ssl systemd tinfo uuid xml2 z zstd
"""
_LIBRARIES = frozenset(_LIBRARY_NAMES.split())
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def check_prefix(text: str) -> str:
    """The text itself, if it is fit to be a prefix."""
    if fault := _fault(text):
        raise EtagenError(f"--prefix {quote(text)} {fault}: try {_nearest(text)}")
    return text


def _fault(text: str) -> str | None:
    if not _IDENTIFIER.fullmatch(text):
        return "is not a C identifier (an ASCII letter, then letters, digits and underscores)"
    if len(text) > MAX_LENGTH:
        return f"has {len(text)} characters and the limit is {MAX_LENGTH}"
    if text.startswith("_"):
        return "starts with an underscore, and C reserves such names"
    if text in KEYWORDS:
        return "is a keyword of C or C++"
    # File names ignore letter case on macOS and Windows.
    if text.lower() in _HEADERS or _INTRINSICS_HEADER.fullmatch(text.lower()):
        return f"would make a header that shadows the system's <{text.lower()}.h>"
    if text.lower() in _LIBRARIES or text.lower().startswith("nss_"):
        return f"would make a library that shadows the system's lib{text.lower()}"
    return None


def _nearest(text: str) -> str:
    name = "_".join(re.findall(r"[A-Za-z0-9]+", text))
    for candidate in (name, f"gf_{name}"):
        candidate = candidate[:MAX_LENGTH].rstrip("_")
        if not _fault(candidate):
            return candidate
    return "gf"
