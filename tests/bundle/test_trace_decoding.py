"""The decoder of `make constant-time` agrees with objdump."""

import re
from pathlib import Path

import pytest

from support.bundles import CHECKOUT, STRICT, need_compiler_for, run
from support.tools import need

OLD = ["ax|al|ah", "cx|cl|ch", "dx|dl|dh", "bx|bl|bh", "spl?", "bpl?", "sil?", "dil?"]
NAMES = [f"[re]?(?:{name})" for name in OLD] + [f"r{n}[dwb]?" for n in range(8, 16)]
REGISTER = re.compile("%(?:" + "|".join(f"({name})" for name in NAMES) + r")\b")
WRITES_NOTHING = re.compile(r"(cmp|test|bt|push|i?div|i?mul|call|jmp|nop|scas|incssp)[bwlq]?$")
PREFIXES = re.compile(r"^((lock|rep\w*|notrack|bnd|data16|addr32|[cd]s|rex\S*|\{evex\}) +)*")


def listing(file):
    """Each different instruction: its text by its bytes."""
    lines = run(need("objdump"), "-d", "--insn-width=15", file).splitlines()
    rows = (row for line in lines if len(row := line.split("\t")) == 3)
    return {bytes.fromhex(code): text.partition("#")[0].strip() for _, code, text in rows}


def registers(text):
    return sum({1 << match.lastindex - 1 for match in REGISTER.finditer(text)})


def disagreements(decoder, instructions):
    """The instructions that were misread, and those that were refused."""
    padded = b"".join(code.ljust(32, b"\0") for code in instructions)
    answers = run(decoder, input=padded, text=False).splitlines()
    misread, refused = [], []
    for (code, text), answer in zip(instructions.items(), answers, strict=True):
        length, addressing, written = map(int, answer.split())
        name, _, operands = PREFIXES.sub("", text).partition(" ")
        inside = "".join(re.findall(r"\(.*?\)", operands)) * (not name.startswith(("lea", "nop")))
        outside = re.sub(r"\(.*?\)", "", operands).split(",")
        is_read = WRITES_NOTHING.match(name) and not (name == "imul" and len(outside) > 1)
        results = outside[-2:] if name.startswith(("mulx", "xchg", "xadd")) else outside[-1:]
        if length == 0:
            refused.append(text)
        elif (
            length != len(code)
            or registers(inside) & ~addressing
            or (not is_read and registers(",".join(results)) & ~written)
        ):
            misread.append(text)
    return misread, refused


def built_decoder(folder, runtime=CHECKOUT / "runtime"):
    need_compiler_for("x86-64")
    source = CHECKOUT / "tests/support/decoded.c"
    run(need("cc"), *STRICT, "-I", runtime, source, "-o", folder / "decoder")
    return folder / "decoder"


def test_a_bundle_is_read_whole_and_a_wrong_table_shows(bundles, tmp_path):
    instructions = listing(bundles.build("bn:0x5", {"isa": "x86-64", "amalgamate": True}).library)
    assert any("%zmm" in text for text in instructions.values())
    assert disagreements(built_decoder(tmp_path), instructions) == ([], [])

    text = (CHECKOUT / "runtime/x86_decoding.h").read_text()
    (tmp_path / "x86_decoding.h").write_text(text.replace("***m*r-r-m", "***m*r---m"))
    misread, _ = disagreements(built_decoder(tmp_path, tmp_path), instructions)
    assert {text.split()[0] for text in misread} == {"lea"}


@pytest.mark.wide
@pytest.mark.parametrize("library", ["libc.so.6", "libm.so.6", "libmvec.so.1"])
def test_no_instruction_of_the_c_library_is_misread(tmp_path, library):
    instructions = listing(Path(run(need("gcc"), f"-print-file-name={library}").strip()))
    misread, refused = disagreements(built_decoder(tmp_path), instructions)
    assert (misread, len(refused) < len(instructions) / 4) == ([], True)
