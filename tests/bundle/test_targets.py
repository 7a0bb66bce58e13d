"""The newer and the foreign targets, and portable code on unusual machines, all executed."""

import re
from pathlib import Path

import pytest

import etagen
from support.bundles import STRICT, Build, attempt, run
from support.internals import resolved
from support.machines import (
    BIG_ENDIAN,
    THIRTY_TWO_BITS,
    Bochs,
    Qemu,
    machine_for,
    need_compiler_for,
    oldest_machine,
)
from support.options import (
    BOCHS_PROCESSORS,
    FULL_TWO_WORDS,
    FULL_WORD,
    RESIDUES,
    SAMPLE_FIELD,
    TERNARY_FIELD,
    wide_if,
)
from support.reference import compare_everything
from support.tools import need

VERTICAL = {"mode": "vertical"}

FIELDS = {
    SAMPLE_FIELD: VERTICAL,
    TERNARY_FIELD: {},
    FULL_WORD: VERTICAL | {"mul": "digits"},
}
"""One of each family, with its options. Each self-test holds the reference's value of a pairing."""

SUPPORT = Path(__file__).parents[1] / "support"
CANARIES = SUPPORT / "canaries.c"

each_field = pytest.mark.parametrize("field", FIELDS)


def level_for(field):
    """A prime field has much more code to optimise."""
    return "-O1" if "^" in field else "-O0"


def self_test(bundles, folder, field, options, machine, compiler="gcc", level="-O1"):
    build = Build(bundles.copy(field, options, folder / "k"), compiler, level, machine)
    result = build.make("test")
    assert result.returncode == 0, result.stdout + result.stderr
    assert ", 0 failed" in result.stdout


TARGETS = [
    {"isa": "avx512", "emit": "c"},
    {"isa": "avx512", "emit": "nasm"},
    {"isa": "avx2+vpclmul", "emit": "nasm"},
    {"isa": "avx2+adx", "emit": "nasm"},
    {"isa": "neon"},
]


@pytest.mark.parametrize(
    ("field", "options"),
    [
        pytest.param(
            field,
            options,
            id="-".join([*options.values(), field]),
            marks=wide_if(field == TERNARY_FIELD and "+" in options["isa"]),
        )
        for field in FIELDS
        for options in TARGETS
        if "^" in field or "vpclmul" not in options["isa"]  # A prime field has no use for it.
    ],
)
@pytest.mark.wide_cases(
    "avx512-c-3^67", "avx512-c-bn*", "avx2+adx-nasm-2^163", "avx512-nasm-2^163", "avx2+adx-nasm-bn*"
)
def test_a_pairing_on_the_oldest_processor(bundles, tmp_path, pytestconfig, field, options):
    machine, options = oldest_machine(options["isa"]), options | FIELDS[field]
    if (field, options["isa"]) == (TERNARY_FIELD, "avx512") and not pytestconfig.getoption("wide"):
        field = "3^29"  # Bochs takes 40 s over 512 bit slices of the larger one.
    self_test(bundles, tmp_path, field, options, machine, level=level_for(field))


@each_field
@pytest.mark.parametrize("machine", [THIRTY_TWO_BITS, BIG_ENDIAN], ids=["32-bit", "big-endian"])
@pytest.mark.wide_cases("32-bit-3^67", "32-bit-2^163")
def test_portable_code(bundles, tmp_path, field, machine):
    # A prime field has no lanes in ISO C, and needs several words to show their order.
    field, options = (FULL_TWO_WORDS, {}) if field == FULL_WORD else (field, FIELDS[field])
    options = options | {"isa": "portable"}
    self_test(bundles, tmp_path, field, options, machine, level=level_for(field))


@pytest.mark.parametrize(
    ("field", "isa", "compiler", "level"),
    [
        # These have no pairing. At 576 bits, even one product takes wide registers.
        ("2^576", "avx512", "gcc", "-O0"),
        ("2^576", "avx512", "clang", "-O0"),
        ("2^576", "avx512", "clang", "-O2"),
        ("2^576", "avx2+adx+vpclmul", "gcc", "-O2"),
        ("3^8", "avx512", "clang", "-O0"),
        ("2^576", "neon", "gcc", "-O0"),
        ("2^576", "neon", "clang", "-O0"),
        ("2^576", "neon", "clang", "-O2"),
    ],
)
@pytest.mark.wide_cases("*-neon-clang--O0", "2^576-avx512-clang--O0")
def test_answers_and_stack_with_each_compiler(bundles, tmp_path, field, isa, compiler, level):
    options, machine = {"isa": isa} | VERTICAL, machine_for(isa)
    if not machine.is_interactive:
        self_test(bundles, tmp_path, field, options, machine, compiler, level)
        return
    build = bundles.build(field, options, compiler, level)
    with build.start("stack") as k:
        compare_everything(k, build.folder)
    assert 0 < max(k.stack_used.values()) <= k.header["STACK_BYTES"]


@pytest.mark.parametrize(
    ("isa", "machine"),
    [
        *((isa, Bochs(model)) for isa, row in BOCHS_PROCESSORS.items() for model in row.too_old),
        ("avx512", Bochs(BOCHS_PROCESSORS["avx512"].oldest, saves_zmm=False)),
        ("avx512", Qemu("qemu64")),
    ],
    ids=str,
)
def test_a_machine_that_lacks_something_is_told_apart(bundles, isa, machine):
    build = bundles.build("2^8", {"isa": isa}, flags=" ".join(Bochs.flags))
    assert build.make("build/selftest").returncode == 0
    result = attempt(*machine.launcher(), build.folder / "build/selftest", input="")
    assert result.returncode == 2
    assert f"cannot run {isa} code" in result.stdout


def test_bochs_passes_on_input_output_and_status_and_catches_a_later_instruction(tmp_path):
    need_compiler_for("avx512")
    (tmp_path / "user.c").write_text("""
        #include <stdio.h>

        int main(void)
        {
            __asm__ volatile("vpclmulqdq $0, %zmm0, %zmm0, %zmm0");
            putchar(getchar() + 1);
            return 7;
        }
    """)
    run(need("gcc"), *Bochs.flags, tmp_path / "user.c", "-o", tmp_path / "user")
    new, old = (
        attempt(*Bochs(model).launcher(), tmp_path / "user", input="a")
        for model in ("corei7_icelake_u", "corei7_skylake_x")
    )
    assert (new.returncode, new.stdout) == (7, "b")
    assert "did not reach its end" in old.stderr


def test_adox_is_wrong_in_bochs_until_it_is_mended(tmp_path):
    need_compiler_for("avx512")
    program, machine = tmp_path / "adox", oldest_machine("avx512")
    run(need("gcc"), *STRICT, *machine.flags, "-O1", SUPPORT / "adox.c", "-o", program)

    def wrong_lines(*launcher):
        lines = run(*launcher, program, input="").splitlines()
        assert len(lines) == 5 * 6 * 6 * 8
        return [line for line in lines if not is_sum_in_overflow_chain(*line.split())]

    assert wrong_lines(*machine_for("avx2+adx").launcher()) == []
    assert wrong_lines(*machine.launcher()) == []
    if "Emulator 2.7" in attempt("bochs-bin", "--help").stdout:
        assert wrong_lines(*machine.launcher(), "--unmended")


def is_sum_in_overflow_chain(*words):
    a, b, flags, total, new_flags = (int(word, 16) for word in words)
    carry, expected = divmod(a + b + (flags >> 11), 2**64)
    return (total, new_flags) == (expected, flags & 0xFF | carry << 11)


def test_windows_gets_its_registers_back_from_avx512(bundles, tmp_path):
    need_compiler_for("avx512")
    source = bundles.source("2^576", {"isa": "avx512", "emit": "nasm"} | VERTICAL)
    source, code, machine = source / "k_routines.asm", tmp_path / "k.o", machine_for("avx512")
    assert "zmm31" in source.read_text()
    assert re.search(r"^ENTRY k_x8_mul, \d, \d, 16$", source.read_text(), re.M)
    for kind in ("win64", "macho64", "elf64"):
        run(need("nasm"), "-w+all", "-Werror", "-f", kind, "-DK_WINDOWS_CALLS", source, "-o", code)
    defines = ["-DROUTINE=k_x8_mul", "-DWINDOWS_CALLS"]
    run(need("gcc"), *machine.flags, *defines, CANARIES, code, "-o", tmp_path / "canaries")
    assert run(*machine.launcher(), tmp_path / "canaries", input="") == ""


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("AVX2+vpclmul+adx", "avx2+adx+vpclmul"),
        ("avx2 + adx + adx", "avx2+adx"),
        ("avx2+pclmul", "avx2"),
        ("avx512+adx", "avx512"),
    ],
)
def test_extras_in_any_order(spelling, name):
    assert resolved("2^8", {"isa": spelling})["isa"] == name


@pytest.mark.parametrize("isa", ["sse2+adx", "neon+pclmul", "portable+pclmul", "avx2+", "+adx"])
def test_an_extra_that_does_not_fit(isa):
    with pytest.raises(etagen.EtagenError, match="The choices are"):
        resolved("2^8", {"isa": isa})


@pytest.mark.parametrize(
    ("isa", "emit", "instead"),
    [("neon", "nasm", "c"), ("neon", "peachpy", "c"), ("avx512", "peachpy", "nasm")],
)
def test_a_language_that_cannot_say_it(isa, emit, instead):
    with pytest.raises(etagen.EtagenError, match=rf"has no --emit {emit}: .*--emit {instead}\."):
        resolved("2^8", {"isa": isa, "emit": emit})
    assert resolved("2^8", {"isa": isa, "emit": instead})["isa"] == isa


ZEN_3 = "flags : sse2 pclmulqdq avx2 bmi2 adx vpclmulqdq"
AVX512 = "avx512f avx512vl avx512bw avx512dq"


@pytest.mark.parametrize(
    ("machine", "report", "emit", "isa"),
    [
        ("x86_64", f"{ZEN_3} {AVX512} avx512ifma gfni", "c", "avx512"),
        ("x86_64", f"{ZEN_3} {AVX512} avx512ifma gfni", "peachpy", "avx2+adx"),
        ("x86_64", f"{ZEN_3} {AVX512} avx512ifma", "c", "avx2+adx+vpclmul"),
        ("x86_64", ZEN_3, "c", "avx2+adx+vpclmul"),
        ("x86_64", f"flags : sse2 pclmulqdq avx2 bmi2 adx {AVX512}", "c", "avx2+adx"),
        ("aarch64", "processor : 0\nFeatures : fp asimd aes pmull", "c", "neon"),
        ("aarch64", "Features : fp asimd crc32", "c", "asimd"),
    ],
)
def test_native_is_the_best_that_runs(monkeypatch, machine, report, emit, isa):
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(Path, "read_text", lambda *_, **__: report)
    assert resolved("2^8", {"isa": "native", "emit": emit})["isa"] == isa


@pytest.mark.parametrize("emit", ["c", "nasm"])
@pytest.mark.wide_cases("c")
def test_residues_on_the_oldest_processor(bundles, tmp_path, emit):
    options = RESIDUES | {"emit": emit}
    self_test(bundles, tmp_path, FULL_WORD, options, oldest_machine("avx512"), level="-O1")
