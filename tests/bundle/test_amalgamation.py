"""--amalgamate: the same library in one .c file and one .h file."""

import re

import pytest

import etagen
from support.bundles import STRICT, Build, run, stored_options
from support.cli import output_of, refusal_of
from support.machines import need_compiler_for
from support.tools import need

BINARY = "2^47", {"isa": "sse2", "mode": "vertical", "amalgamate": True}
PRIME = "bn:0x5", {"isa": "portable", "prefix": "bn", "amalgamate": True}
NO_CURVE = "2^8", {"isa": "sse2", "prefix": "aes", "amalgamate": True}
TERNARY = "3^13", {"isa": "portable", "prefix": "t", "amalgamate": True}


@pytest.mark.parametrize(("field", "options"), [BINARY, PRIME])
def test_the_two_files_pass_the_self_test_and_the_benchmark_links(bundles, field, options):
    build = bundles.build(field, options)
    prefix = stored_options(build.folder)["prefix"]
    assert {path.name for path in build.folder.glob("*.[ch]")} == {f"{prefix}.c", f"{prefix}.h"}
    result = build.make("test", "build/bench")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("compiler", ["gcc", "clang", "x86_64-w64-mingw32-gcc"])
def test_several_fit_in_one_translation_unit(bundles, tmp_path, compiler):
    need_compiler_for("sse2")
    sources = (next(bundles.source(*r).glob("*.c")) for r in (NO_CURVE, BINARY, PRIME, TERNARY))
    (tmp_path / "all.c").write_text("".join(f'#include "{path}"\n' for path in sources))
    run(need(compiler), "-std=c99", *STRICT, "-S", "all.c", cwd=tmp_path)


def test_gcc_gives_the_routines_the_same_instructions(bundles, tmp_path):
    def mnemonics(folder):
        built = Build(bundles.copy(*folder), "gcc", "-O2").make_library()
        listing = run(need("objdump"), "-d", "--no-show-raw-insn", built.library)
        routines = re.findall(r"<(k_x\d+_(?:mul|sqr))>:\n(.*?)\n\n", listing, re.S)
        not_padding = re.compile(r":\t(?!nop|xchg|cs |data16)(\w+)")
        return {name: not_padding.findall(body) for name, body in routines}

    options = {"isa": "sse2", "mode": "vertical"}
    apart = mnemonics(("2^64", options, tmp_path / "apart"))
    assert len(apart) >= 3
    assert mnemonics(("2^64", options | {"amalgamate": True}, tmp_path / "joined")) == apart


def test_the_flag_is_stored_only_when_set(tmp_path):
    request = "--field", "2^8", "--isa", "portable", "-o", tmp_path
    output_of(*request)
    assert "amalgamate" not in stored_options(tmp_path)
    output_of(*request, "--amalgamate")
    assert [path.name for path in tmp_path.glob("*.c")] == ["gf2_8.c"]
    assert "--amalgamate\n" in (tmp_path / "gf2_8.h").read_text()
    assert etagen.check(tmp_path) == []


@pytest.mark.parametrize("field", ["2^47", "bn:0x5"])
def test_assembly_is_refused(field):
    message = refusal_of("info", "--field", field, "--isa=avx2+adx", "--emit=nasm", "--amalgamate")
    assert "cannot hold the assembly" in message
