"""A bad request exits 2 with one message that names the cause, and writes nothing."""

import re
import shlex
from pathlib import Path

import pytest

import etagen
from support.bundles import attempt
from support.cli import COMMAND, invoke, output_of, refusal_of

REFUSALS = {
    "--isa portable": "No field",
    "--field 2^1": "too small",
    "--field 2^16385": "too large.*16384",
    "--field 2^99999999999999999999": "too large.*16384",
    "--field 163": r"ambiguous.*2\^163",
    "--field 4^8": r"not prime.*2\^16",
    "--field 5^7": "base",
    "--field ''": "--field",
    "--field 'print(1)'": "not a field",
    "--field 2^8 --poly x^8+1": r"reducible: x\+1 divides it",
    "--field 2^8 --poly 0x100": "reducible",
    "--field 2^6 --poly 0x7f": "reducible",
    "--field 2^3041 --poly x^3041+x+1": "reducible",
    "--field 2^163 --poly x^8+x^4+x^3+x+1": "degree",
    "--field 2^8 --poly x^8+y+1": "--poly",
    "--field 2^8 --poly ''": "--poly",
    "--field 2^47 --curve-b 2": "b = 2",
    "--field 2^47 --curve-b one": "--curve-b",
    "--field 2^128 --curve-b 0": "odd m",
    "--field 2^1223 --cofactor 7": "does not divide.*--cofactor 5",
    "--field 2^1223 --cofactor 1": "composite.*--cofactor 5",
    "--field 2^47 --cofactor 0": "not positive",
    "--field 2^8 --isa avx": "--isa.*Did you mean avx2",
    "--field 2^8 --mode vertcal": "--mode.*Did you mean vertical",
    "--field 2^8 --isa portable --mode horizontal": "no horizontal mode",
    "--field 2^8 --isa avx2 --mode horizontal --lanes 8": "--lanes needs vertical mode",
    "--field 2^8 --isa avx2 --mode vertical --lanes 5": "multiple of 4.*--lanes 4",
    "--field 2^8 --isa avx2 --mode vertical --lanes 0": "--lanes 4",
    "--field 2^8 --isa avx2 --mode vertical --lanes 1000000": "limit",
    "--field 2^8 --isa avx2 --mode vertical --lanes four": "--lanes",
    "--field 2^8 --isa portable --mul clmul": "--mul clmul",
    "--field 2^8 --isa asimd --mul clmul": "or --isa neon",
    "--field 2^8 --mul fft": "--mul",
    "--field 2^8 --unroll some": "--unroll.*auto, full",
    "--field 2^9689 --isa portable --unroll full": "limit.*--unroll auto",
    "--field 2^8 --emit rust": "--emit",
    "--field 2^8 --schedule paired": "characteristic three",
    "--field 3^8193": "too large.*8192",
    "--field 3^509 --poly x^509-x^318-x^192+x^127+1": (
        r"reducible.*misprint.*--poly x\^509-x\^318-x\^191\+x\^127\+1"
    ),
    "--field 3^97 --curve-b 0": "b = 0",
    "--field 3^97 --window 6": "5 trits.*--window 5",
    "--field 3^97 --mul clmul": "characteristic 2",
    "--field 2^8 --mul shift-add": "characteristic 3",
    "--field 3^97 --schedule single": "characteristic two",
    "--field 3^97 --schedule pared": "Did you mean paired",
    "--field 2^8 --pairing ate": "prime fields",
    "--field bn:1": "fewer than 9 bits.*nearest valid curve is bn:-0x2",
    "--field bn:0": "nearest valid curve",
    "--field bn:9": "not prime.*nearest valid curve is bn:0x7",
    f"--field bn:{2**200}": "over 640.*nearest valid curve",
    "--field bn254 --poly x+1": r"--poly is for the fields 2\^m",
    "--field bn254 --curve-b 3": "--curve-b is for",
    "--field bn254 --cofactor 1": "--cofactor is for",
    "--field bn254 --window 4": "--window is for",
    "--field bn254 --karatsuba 2": "--karatsuba is for",
    "--field bn254 --schedule paired": "--schedule is for",
    "--field bn254 --mul comb": "--mul comb is for.*--mul auto",
    "--field bn254 --mul word": "Did you mean words",
    "--field bn254 --pairing tate": "--pairing.*optimal-ate, ate",
    "--field bn254 --isa sse2 --emit nasm": "needs MULX",
    "--field bn254 --isa portable --mode vertical": "no vertical mode",
    "--field bn254 --isa avx2 --mode scalar --mul digits": "no --mul digits in scalar",
    "--field bn254 --isa avx2 --mode scalar --lanes 4": "--lanes needs vertical mode",
    "--field bn254 --isa avx2 --mode vertical --lanes 6": "multiple of 4",
    "--field bn254 --only field --pairing ate": "--pairing is for the pairing",
    "--field 2^47 --only field --curve-b 1": "--curve-b is for the pairing",
    "--field 2^47 --only curve": "--only.*field",
    "--field 2^8 --prefix 2fast": "not a C identifier",
    "--field 2^8 --prefix ../k": "not a C identifier",
    "--field 2^8 --prefix int": "keyword",
    "--field 2^8 --prefix string": "string.h",
    f"--field 2^8 --prefix {'k' * 49}": "limit is 48",
}


@pytest.mark.parametrize(("arguments", "cause"), REFUSALS.items(), ids=REFUSALS.keys())
def test_a_bad_request(tmp_path, arguments, cause):
    message = refusal_of(*shlex.split(arguments))
    assert re.search(cause, message)
    assert refusal_of("info", *shlex.split(arguments)) == message
    assert list(tmp_path.iterdir()) == []


def test_a_field_without_its_option():
    assert "put --field before it" in refusal_of("bls12-381")


@pytest.mark.parametrize(
    "arguments",
    ["--field 2^47 --cofactor 3", "--field 2^8 --isa avx2 --mode vertical --lanes 7"],
)
def test_the_advice_is_a_valid_request(arguments):
    advice = re.search(r"Use (--.*)\.$", refusal_of(*arguments.split()))[1]
    assert "Wrote" in output_of(*arguments.split(), *advice.split())


@pytest.mark.parametrize("arguments", ["--feild 2^8", "--field", "lst", "regenerate"])
def test_a_misused_command(tmp_path, arguments):
    result = invoke(*arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("Error:")) == (2, "", 1)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("output", ["file", "file/below", ""])
def test_a_folder_that_cannot_be(tmp_path, output):
    Path("file").write_text("mine")
    assert re.search("file|empty", refusal_of("--field=2^8", "--isa=portable", "-o", output))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_size_past_the_limit_is_refused_before_any_search():
    def progress(task, done, total):
        pytest.fail(f"{task}, before the refusal")

    with pytest.raises(etagen.EtagenError, match="limit"):
        etagen.info("2^16000", isa="portable", unroll="full", progress=progress)


@pytest.mark.parametrize("option", ["--field", "--poly", "--cofactor", "--prefix"])
def test_no_input_is_run_as_python(tmp_path, option):
    refusal_of("--field", "2^11", option, "open('ran', 'w').write('x') and 1")
    assert list(tmp_path.iterdir()) == []


def test_a_real_process_exits_2_without_a_traceback():
    result = attempt(*COMMAND, "--field", "2^8", "--poly", "x^8+1")
    assert (result.returncode, result.stdout) == (2, "")
    assert re.fullmatch(r"Error: .*reducible.*\n", result.stderr)


@pytest.mark.parametrize(
    ("field", "options", "cause"),
    [
        (163, {}, "--field must be text"),
        ("2^8", {"lanes": 4.0}, "--lanes must be an integer"),
        ("2^47", {"curve_b": True}, "--curve-b must be an integer"),
        ("2^8", {"ISA": "avx2"}, "no option"),
        ("2^8", {"poly": -0x11B}, "--poly"),
        ("2^47", {"cofactor": 10**5000}, "cofactor"),
        ("2^47", {"curve_b": 10**5000}, "--curve-b"),
    ],
    ids=["field", "float", "bool", "name", "negative", "huge-cofactor", "huge-b"],
)
def test_the_api_raises_its_one_exception(tmp_path, field, options, cause):
    with pytest.raises(etagen.EtagenError, match=cause):
        etagen.generate(field, **options)
    assert list(tmp_path.iterdir()) == []
