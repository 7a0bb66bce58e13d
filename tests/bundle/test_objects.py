"""The assembly's object files: calling conventions, names, unwind data and hardening marks."""

import re
from pathlib import Path

import pytest

from support.bundles import Build, launcher, run
from support.options import ADX, EVERY, METHODS, SAMPLE_FIELD
from support.tools import need, need_tools_for

CANARIES = Path(__file__).parents[1] / "support/canaries.c"
VERTICAL = EVERY["avx2-vertical"]

# The first takes every general register; the others every vector, and the last five arguments.
CALLS = [("portable", "k_x1_mul"), ("avx2", "k_x1_mul"), ("avx2", "k_x4_pairing_pass")]
OPTIONS = {"portable": EVERY["portable"], "avx2": VERTICAL}


def assembled(folder, output, *flags):
    need_tools_for("nasm")
    run(need("nasm"), "-w+all", "-Werror", *flags, folder / "k_routines.asm", "-o", output)
    return output


def changed_registers(folder, scratch, isa, routine, windows):
    defines = [f"-DROUTINE={routine}", *["-DWINDOWS_CALLS"] * windows]
    code = assembled(folder, scratch / "k.o", "-felf64", *["-DK_WINDOWS_CALLS"] * windows)
    run(need("gcc"), *defines, CANARIES, code, "-o", scratch / "canaries")
    return run(*launcher(isa), scratch / "canaries").split()


def instructions(path):
    """By function, the bytes and text of each instruction."""
    functions = {}
    for line in run(need("objdump"), "-dw", "-Mintel", path).splitlines():
        if label := re.match(r"\w+ <(\w+?)(?:_body)?(\.\w+)?>:", line):
            current = functions.setdefault(label[1], [])
        elif match := re.match(r" +\w+:\t([\w ]+?) *\t(.*)", line):
            current.append(match.groups())
    return functions


@pytest.mark.parametrize(("isa", "routine"), CALLS)
@pytest.mark.parametrize("windows", [False, True], ids=["system-v", "ms_abi"])
def test_preserved_registers_come_back(bundles, tmp_path, isa, routine, windows):
    folder = bundles.source("2^1223", OPTIONS[isa] | {"emit": "nasm"})
    assert changed_registers(folder, tmp_path, isa, routine, windows) == []


@pytest.mark.parametrize("windows", [False, True], ids=["system-v", "ms_abi"])
def test_registers_come_back_from_chains_of_carries(bundles, tmp_path, windows):
    """No entry has six pointers, so one is made for a sum that has."""
    folder = bundles.copy("bn254", ADX, tmp_path / "k")
    source = folder / "k_routines.asm"
    text = source.read_text()
    six = re.search(r"e in r9\.\nROUTINE (\w+)_body", text)[1]
    source.write_text(re.sub("^ENTRY ", f"ENTRY {six}, 6, 5, 0\nENTRY ", text, count=1, flags=re.M))
    for routine in (six, "k_x1_pairing"):
        assert changed_registers(folder, tmp_path, "avx2+adx", routine, windows) == []


@pytest.mark.parametrize(
    ("isa", "windows", "understated", "lost"),
    [("portable", False, "4, 0", "r15"), ("avx2", True, "0, 15", "xmm15")],
)
def test_a_register_that_is_not_saved_is_caught(bundles, tmp_path, isa, windows, understated, lost):
    folder = bundles.copy("2^1223", OPTIONS[isa] | {"emit": "nasm"}, tmp_path / "k")
    source = folder / "k_routines.asm"
    entry = "ENTRY k_x1_mul, 3, "
    source.write_text(re.sub(f"{entry}.*", entry + understated, source.read_text()))
    assert changed_registers(folder, tmp_path, isa, "k_x1_mul", windows) == [lost]


@pytest.mark.parametrize("emit", ["nasm", "peachpy"])
def test_it_links_as_a_shared_library_without_an_executable_stack(bundles, tmp_path, emit):
    build, shared = bundles.build(SAMPLE_FIELD, VERTICAL | {"emit": emit}), tmp_path / "libk.so"
    whole = ["-Wl,--whole-archive", build.library, "-Wl,--no-whole-archive"]
    run(need("cc"), "-shared", "-Wl,-z,text,-z,defs,--fatal-warnings", *whole, "-o", shared)
    assert re.search(r"GNU_STACK.* RW ", run(need("readelf"), "-lW", shared))
    exported = set(re.findall(r"^(\w+) T", run(need("nm"), "-DP", shared), re.M))
    assert exported == set(re.findall(r"\b(k_\w+)\(", (build.folder / "k.h").read_text()))


def test_the_elf_object_is_marked_prefixed_and_can_be_unwound(bundles, tmp_path):
    folder = bundles.source(SAMPLE_FIELD, VERTICAL | {"emit": "nasm"})
    code = assembled(folder, tmp_path / "k.o", "-felf64")
    text = (folder / "k_routines.asm").read_text()
    entries = re.findall(r"^ENTRY (\w+)", text, re.M)
    assert "IBT, SHSTK" in run(need("readelf"), "-nW", code)
    assert all(line.startswith("k_") for line in run(need("nm"), "-P", code).splitlines())
    functions = instructions(code)
    assert all({"endbr64", "vzeroupper"} <= {t.strip() for _, t in functions[e]} for e in entries)
    assert not re.search(r"\[rsp-", run(need("objdump"), "-d", "-Mintel", code))
    records = run(need("readelf"), "--debug-dump=frames", code).count(" FDE ")
    assert records == len(entries) + text.count("\nROUTINE ")


def test_a_crash_deep_inside_unwinds_to_its_c_caller(bundles, tmp_path):
    build = bundles.build(SAMPLE_FIELD, EVERY["portable"] | {"emit": "nasm"})
    (tmp_path / "user.c").write_text("""
        #include "k.h"
        #include <execinfo.h>
        #include <signal.h>
        #include <unistd.h>

        static void report(int signal)
        {
            void *frames[16];
            backtrace_symbols_fd(frames, backtrace(frames, 16), 1);
            _exit(signal != SIGSEGV);
        }

        void caller(void)
        {
            k_gt one;
            k_gt_one(&one);
            k_gt_mul(&one, &one, 0);
        }

        int main(void)
        {
            signal(SIGSEGV, report);
            caller();
            return 1;
        }
    """)
    program = tmp_path / "user"
    run(need("gcc"), "-rdynamic", "-I", build.folder, f"{program}.c", build.library, "-o", program)
    assert re.search(r"\(k_gt_mul\+.*\(caller\+.*\(main\+", run(program), re.S)


def test_a_large_frame_is_probed(bundles):
    build = bundles.build(SAMPLE_FIELD, {"isa": "sse2", "window": 8, "emit": "nasm"})
    text = run(need("objdump"), "-d", "-Mintel", build.folder / "build/k_routines.o")
    steps = [int(size, 16) for size in re.findall(r"sub +rsp,(\w+)", text)]
    frames = re.findall(r"^ROUTINE \w+, (\d+)", (build.folder / "k_routines.asm").read_text(), re.M)
    assert max(steps) < 4096 - 64 < max(map(int, frames))


def test_coff_has_unwind_codes_for_what_is_saved(bundles, tmp_path):
    folder = bundles.source("2^1223", VERTICAL | {"emit": "nasm"})
    text = run(need("llvm-readobj"), "--unwind", assembled(folder, tmp_path / "k.o", "-fwin64"))
    (record,) = [part for part in text.split("RuntimeFunction") if "Address: k_x1_mul (" in part]
    saved = set(re.findall(r"SAVE_\w+ reg=(\w+)", record))
    assert saved == {"RSI", "RDI", *(f"XMM{number}" for number in range(6, 16))}
    assert "SET_FPREG reg=RBP" in text


def test_mach_o_has_the_names_that_c_expects_and_unwind_data(bundles, tmp_path):
    folder = bundles.source(SAMPLE_FIELD, VERTICAL | {"emit": "nasm"})
    entries = re.findall(r"^ENTRY (\w+)", (folder / "k_routines.asm").read_text(), re.M)
    names = run(need("llvm-nm"), "-gj", assembled(folder, tmp_path / "k.o", "-fmacho64")).split()
    assert sorted(names) == sorted(f"_{name}" for name in entries)
    records = run(need("llvm-objdump"), "--unwind-info", tmp_path / "k.o").count("compact encoding")
    assert records == len(entries) + (folder / "k_routines.asm").read_text().count("\nROUTINE ")

    build = Build(bundles.copy("2^47", {"isa": "sse2", "emit": "peachpy"}, tmp_path / "k"))
    assert build.make("FORMAT=mach-o", "build/k_leaves.o").returncode == 0
    assert "_k_x1_mul" in run(need("llvm-nm"), "-gj", build.folder / "build/k_leaves.o").split()


@pytest.mark.parametrize("options", [VERTICAL, METHODS["sse2-comb-rl"]], ids=["avx2", "sse2"])
def test_both_printers_give_the_same_bytes(bundles, options):
    """For each vector instruction, but for the displacements that the linker fills in."""

    def vector_code(emit, name):
        folder = bundles.build(SAMPLE_FIELD, options | {"emit": emit}).folder
        return {
            function: [
                text.partition("rip+")[0] if "rip+" in text else encoding
                for encoding, text in listing
                if re.search(r"[xy]mm\d", text)
            ]
            for function, listing in instructions(folder / f"build/k_{name}.o").items()
        }

    nasm, peachpy = vector_code("nasm", "routines"), vector_code("peachpy", "leaves")
    assert sum(map(len, peachpy.values())) > 500
    assert peachpy == {function: nasm[function] for function in peachpy}
