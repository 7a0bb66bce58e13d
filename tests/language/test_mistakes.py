"""A mistake in a formula gets its file, its line and what to write."""

import pytest

import etagen
from support.cli import invoke

HEAD = """from typing import NamedTuple
from etagen.language import *

@routine
def f(a: Element, b: Element, k: Scalar[8]) -> Element:
"""

IN_A_BODY = {
    "return a if a.is_zero() else b": "select(m, a, b)",
    "return a if a == b else b": "equal(a, b)",
    "return a if a != 0 else b": "equal(a, b)",
    "return a or b": "select(m, a, b)",
    "return select(not a.is_zero(), a, b)": "&, | and ~",
    "return max(a, b)": "no order",
    "return [a, b][k[0]]": "lookup(table, digit)",
    "return a ^ b": "** for a power",
    "return a ** k": "scan(scalar.bits()",
    "return a * 2": "constant(2)",
    "return a + 0x1b": "constant(27)",
    "return a * k": "scan(k.bits()",
    "return sweep((a, b), lambda s, x: s * x, a)": "return state, output",
    "return sweep(10**6, lambda s: (s, s), a)[0]": "0 to 16,384",
    "return sweep(-1, lambda s: (s, s), a)[0]": "0 to 16,384",
    "return routine(lambda x, n: x + constant(next(n)))(a, iter([1]))": "Pass a tuple",
    "n = iter(range(99)); return routine(lambda x: x + constant(next(n)))(a)": "compiled once",
    "n = [1]; g = routine(lambda x: x + constant(n[0])); a = g(a); n[0] = 2; return g(a)": "once",
    "return a * 0.5": "TypeError",
    "return a * k[0]": "select(mask, a, 0)",
    "return a + constant(1 << 30)": "below 2^30",
    "return select(a, a, b)": "Expected a mask",
    "return select(a.is_zero, a, b)": "parentheses",
    "return select(k[0], a, (a, b))": "a tuple of 2",
    "return select(k[8], a, b)": "only 8 bits",
    "return lookup([a, b, a], k[0:2])": "table of 4, not 3",
    "return repeat(k, lambda x: x, a)": "is an int from 0",
    "return repeat(3, lambda x: (x, x), a)": "needs an Element",
    "return repeat(3, lambda: a, a)": "must take the state",
    "return scan(k, lambda x, bit: x, a)": "k.bits()",
    "kept = []; repeat(2, lambda x: kept.append(x * x) or x, a); return kept[0] * a": "has ended",
    "n = iter(range(99)); return repeat(3, lambda x: x + constant(next(n)), a)": "scan(items",
    "return routine(lambda x: x * b)(a)": "Pass it as an argument",
    "return f(a, b)": "does not fit f",
    "return f(a, b, k)": "calls itself",
    "return a.sqr()": "AttributeError",
    "return c": "NameError",
    "raise SystemExit(3)": "SystemExit",
    "return a +": "SyntaxError",
    "while True: a = a * b": "write repeat or scan",
    "while True: a = a + b": "write repeat or scan",
}
IN_THE_HEAD = {
    "def f(a: Element):\n    a * a": "not None",
    "def f(a: Element) -> Mask:\n    return a": "needs a Mask",
    "def f(a):\n    return a": "Say what a is",
    "def f(a: int):\n    return a": "Say what a is",
    "def f(k: Scalar):\n    return k[0]": "Scalar[bits]",
    "def f(a: 'Elemnt'):\n    return a": "NameError",
    "def f(a: Array[Element, 5000]):\n    return a": "from 1 to 1,024",
    "def f(a: tuple[Element, Mask]):\n    return a": "NamedTuple",
    "def f(a: Fixed[Element]):\n    return a": "neither Fixed",
    "def f(k: Scalar[8]):\n    return k": "cannot return a scalar",
    "def fe_mul(a: Element):\n    return a": "Write my_fe_mul",
    "def f(gf2_30_fe: Element):\n    return gf2_30_fe": "name of a type",
    "def wipe(a: Element):\n    return a": "Write my_wipe",
    "def größe(a: Element):\n    return a": "ASCII",
    "def f(a: Element):\n    import os\n    return a + constant(int(os.urandom(3).hex(), 16))": (
        "each time"
    ),
    "def f(a: Element):\n    return repeat(9999, lambda x: repeat(9999, lambda y: y * y, x), a)": (
        "limit"
    ),
}


def message_for(tmp_path, source, encoding="utf-8"):
    path, folder = tmp_path / "mine.py", tmp_path / "out"
    path.write_text(source, encoding)
    result = invoke("--field=2^30", "--isa=portable", "--formulas", path, "-o", folder)
    assert (result.exit_code, result.stdout, folder.exists()) == (2, "", False)
    return result.stderr.removeprefix(f"Error: {path}")


@pytest.mark.parametrize(("line", "advice"), IN_A_BODY.items())
def test_in_a_body(tmp_path, line, advice):
    message, source = message_for(tmp_path, f"{HEAD}    {line}\n").splitlines()
    assert message.startswith(":6: ")
    assert advice in message
    assert source.strip() == line


@pytest.mark.parametrize(("text", "advice"), IN_THE_HEAD.items())
def test_in_a_head(tmp_path, text, advice):
    message = message_for(tmp_path, f"from etagen.language import *\n@routine\n{text}\n")
    assert message.startswith(":3: ")
    assert advice in message


def test_in_the_file_as_a_whole(tmp_path):
    assert "no public routine" in message_for(tmp_path, "def f(a): return a\n")
    assert "inside a routine" in message_for(tmp_path, f"{HEAD}    return a\nconstant(1) + 1\n")
    assert "UTF-8" in message_for(tmp_path, f"{HEAD}    return a\n", "utf-16")
    assert "Two things" in message_for(tmp_path, f"{HEAD}    return a\nf_many = f\n")
    for path in (tmp_path / "absent.py", tmp_path):
        with pytest.raises(etagen.EtagenError, match="Cannot read --formulas"):
            etagen.info("2^30", formulas=path)


def test_a_file_as_an_editor_on_windows_saves_it(tmp_path):
    text, bundles = f'{HEAD}    """Its text.\n\n    More."""\n    return a\n', []
    for name, data in {"plain": text, "marked": "\ufeff" + text.replace("\n", "\r\n")}.items():
        path = tmp_path / name / "own.py"
        path.parent.mkdir()
        path.write_bytes(data.encode())
        folder = etagen.generate("2^8", tmp_path / name / "k", isa="portable", formulas=path).folder
        bundles.append((folder / "etagen.json").read_bytes())
    assert bundles[0] == bundles[1]
