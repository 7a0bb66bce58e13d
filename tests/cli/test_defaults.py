"""What a request gets that names no instruction set, mode or language."""

import platform

import pytest

import etagen
from support.bundles import Build, emulator, plant, stored_options
from support.driver import junk
from support.internals import fewest_pairs_in_lanes, resolved
from support.options import MAIN
from support.reference import reference_of


@pytest.fixture
def host(monkeypatch):
    def pretend(machine):
        monkeypatch.setattr(platform, "machine", lambda: machine)

    pretend("x86_64")
    return pretend


def levels(field, **options):
    choices = etagen.info(field, **options).choices
    return {c.subject[3:]: f"{c.value} {c.reason}" for c in choices if c.subject.startswith("on ")}


@pytest.mark.parametrize(
    ("machine", "field", "isa", "expected"),
    [
        ("x86_64", "2^47", "x86-64", "sse2 sse2+pclmul avx2 avx2+vpclmul avx512"),
        ("AMD64", "3^5", "x86-64", "sse2 avx2 avx512"),
        ("x86_64", "bn:0x5", "x86-64", "sse2 avx2+adx avx512"),
        ("aarch64", "2^47", "aarch64", "asimd neon"),
        ("arm64", "3^5", "aarch64", "asimd"),
        ("riscv64", "2^47", "portable", ""),
    ],
)
def test_it_is_for_the_whole_architecture(host, machine, field, isa, expected):
    host(machine)
    assert resolved(field, {"only": "field"})["isa"] == isa
    assert list(levels(field, only="field")) == expected.split()


@pytest.mark.parametrize(
    ("field", "options", "oldest", "newest"),
    [
        ("2^47", {"mul": "clmul"}, "cannot have --mul clmul", "avx512"),
        ("2^47", {"emit": "peachpy"}, "", "avx2"),
        ("2^47", {"mode": "vertical", "lanes": 4}, "", "avx2+vpclmul"),
        ("2^47", {"lanes": 8}, "", "avx512"),
        ("2^47", {"window": 3}, "comb", "avx512"),
        ("bn:0x5", {"emit": "peachpy"}, "cannot have --emit peachpy", "avx2+adx"),
        ("bn:0x5", {"emit": "nasm"}, "cannot have --emit nasm", "avx512"),
    ],
    ids=str,
)
def test_options_that_only_some_levels_have_still_run_everywhere(
    host, tmp_path, field, options, oldest, newest
):
    found = levels(field, only="field", **options)
    assert (oldest in found["sse2"], list(found)[-1]) == (True, newest)
    etagen.generate(field, tmp_path, only="field", **options)
    host("aarch64")
    assert etagen.check(tmp_path) == []


@pytest.mark.parametrize(
    ("field", "isa", "mode"),
    [
        ("3^97", "avx2", "vertical"),
        ("2^163", "portable", "vertical"),
        ("2^163", "avx2+vpclmul", "vertical"),
        ("2^1223", "sse2+pclmul", "horizontal"),
        ("bn:0x6882f516", "avx512", "vertical"),
        ("bn:0x6882f516", "portable", "scalar"),
    ],
)
def test_there_are_lanes_where_they_are_faster(field, isa, mode):
    assert resolved(field, {"isa": isa})["mode"] == mode


def test_lanes_change_neither_single_calls_nor_the_name_of_the_folder(monkeypatch, tmp_path):
    def single(**options):
        choices = etagen.info("3^97", isa="avx2", variable_time=True, **options).choices
        return next(choice.value for choice in choices if choice.subject == "one product")

    assert single() == single(mode="horizontal")
    monkeypatch.chdir(tmp_path)
    folder = etagen.generate("2^47", isa="portable").folder
    assert (folder.name, stored_options(folder)["mode"]) == ("gf2_47-portable-scalar", "vertical")


@pytest.mark.parametrize(("field", "mul"), [("3^239", "comb"), ("3^509", "bitlanes")])
def test_variable_time_takes_a_table_only_where_it_is_faster(field, mul):
    """Beside `bitlanes`, a pairing by `comb` was measured at 0.81 and at 1.28."""
    options = {"isa": "avx2", "mode": "horizontal", "variable_time": True}
    assert resolved(field, options)["mul"] == mul


def test_large_fields_keep_their_lanes_for_zen(bundles):
    """On Ice Lake these take 1.16 times as long as single calls."""
    folder = bundles.source("2^3041", MAIN["avx2-vertical"])
    assert "&& k_cpu_is_zen_2_to_4() ? plan" in (folder / "k_passes.c").read_text()


def test_lanes_that_may_be_slower_run_on_zen_2_to_4_alone(bundles, tmp_path):
    folder = bundles.build("bn254", {"isa": "avx2+adx"}).copy(tmp_path / "k")
    plant(folder, "k_run_pass", "memset(r, 0, 4 * sizeof(k_gt));")
    build = Build(folder).make_library()
    reference = reference_of(folder)
    pairs = [reference.pair(2, 3)] * 4
    zens = {",family=23,model=8": False, ",family=23,model=49": True, ",family=25": True}
    for model, takes_lanes in {"": False, **zens}.items():
        with build.start(under=emulator(f"Broadwell{model}")) as k, k.pool(2):
            points, room = k.sides(pairs * 2), junk(8 * k.header["gt"])
            for function in ("pairing_many", "pairing_many_mt"):
                assert (
                    k.call(function, room, *points, number=8) == (0, bytes(len(room)))
                ) == takes_lanes


def test_a_single_call_does_not_ask_for_the_processor(bundles, tmp_path):
    """CPUID traps in a virtual machine, which costs more than a sum of two points."""
    folder = bundles.build("bn254", {"isa": "avx2+adx"}).copy(tmp_path / "k")
    passes = folder / "k_passes.c"
    passes.write_text(passes.read_text().replace("k_cpu_is_zen_2_to_4()", "(__builtin_trap(), 0)"))
    assert "__builtin_trap" in passes.read_text()
    group, data = reference_of(folder).groups["g1"], bytes(range(96))
    with Build(folder).make_library().start() as k:
        point = k.compute("g1_from_uniform", "g1", data)
        assert point == k.points(group.from_uniform(data), group="g1")
        assert k.call("g1_sum", junk(len(point)), point * 2, number=2)[0] == 0


def test_a_pass_over_bit_slices_waits_for_enough_pairs(bundles):
    folder = bundles.source("3^97", {"isa": "portable"})
    # A full pass was measured at the time of 28 single pairings.
    assert 28 <= fewest_pairs_in_lanes(folder) < 64


@pytest.mark.wide
def test_the_largest_ternary_pairing_is_not_refused():
    assert etagen.info("3^5153", isa="avx2", mode="horizontal").stack_bytes <= 256 * 1024


def test_each_level_names_the_multiplier_of_single_calls(host):
    assert levels("2^47", variable_time=True)["sse2"].startswith("comb, with batches on")
    assert levels("2^47")["sse2"].startswith("intmul, with batches on")


@pytest.mark.wide
def test_the_summary_says_where_lanes_depend_on_the_processor(host):
    found = levels("bn254")
    assert [level for level, text in found.items() if "Zen 2 to 4" in text] == ["avx2+adx"]
