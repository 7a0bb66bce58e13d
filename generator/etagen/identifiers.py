"""Names from Python as names in C, C++, assembly, Rust and Go."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Iterable

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue contract_assert decltype default delete do double dynamic_cast else enum
    explicit export extern false float for friend goto if inline int long mutable namespace new
    noexcept not not_eq nullptr operator or or_eq private protected public register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast
    struct switch template this thread_local throw true try typedef typeid typename typeof
    typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq
"""
KEYWORDS = frozenset(_KEYWORDS.split())

_OF_RUST = """
    abstract as async await become box break const continue crate do dyn else enum extern false
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self
    static struct super trait true try type typeof unsafe unsized use virtual where while yield
"""
_OF_GO = """
    break case chan const continue default defer else fallthrough for func go goto if import
    interface map package range return select struct switch type var
"""
RUST_KEYWORDS, GO_KEYWORDS = frozenset(_OF_RUST.split()), frozenset(_OF_GO.split())

# The systems' macros in lower case, what generated code itself uses, and its parts of a frame.
_OTHERS = """
    I complex errno far i386 imaginary interface linux mips near noreturn pascal small sparc stderr
    stdin stdout sun unix memcpy memset spills work
"""
_TAKEN = KEYWORDS | {*_OTHERS.split(), *keyword.kwlist}
_MAY_BE_TAKEN = re.compile(r"[A-Z][A-Z\d_]{2,}|.*_t|mem\d+|loop_\d+")


def c_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """All different. One that is taken, or may be a macro or a type, ends in an underscore."""
    chosen: list[str] = []
    for name in names:
        text = re.sub(r"\W", _spelled, name, flags=re.ASCII).strip("_")
        text = text if text[:1].isalpha() else f"v{text}"
        text += "_" * bool(text in _TAKEN or text in taken or _MAY_BE_TAKEN.fullmatch(text))
        while text in chosen:
            text += "_"
        chosen.append(text)
    return chosen


def distinct(names: Iterable[str], is_taken: Callable[[str], bool]) -> list[str]:
    """Each with as many underscores after it as make it free."""
    chosen: dict[str, None] = {}
    for name in names:
        while name in chosen or is_taken(name):
            name += "_"
        chosen[name] = None
    return list(chosen)


def snake_case(name: str) -> str:
    return package_name(re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name))


def camel_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def package_name(prefix: str) -> str:
    """Of the crate, and of the Go package."""
    return "_".join(filter(None, prefix.lower().split("_")))


def _spelled(letter: re.Match[str]) -> str:
    """lamda for a Greek one, e for an accented one."""
    words = unicodedata.name(letter[0], "").partition(" LETTER ")[2].split()
    return re.sub(r"\W", "_", words[0].lower()) if words else "_"
