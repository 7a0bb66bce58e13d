"""Runs a static x86-64 Linux program in Bochs, which has instructions that qemu lacks.

    python run.py MODEL [--without-zmm] [--unmended] PROGRAM

The program gets all of its input at once, no arguments and no threads.
"""

import argparse
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from mending import CONTINUATION, EXCHANGE, mended

MEGABYTE = 1 << 20
PROGRAM, MEMORY_BYTES = 4 * MEGABYTE, 64 * MEGABYTE

# The program travels in the ROM, since Bochs 2.7 scatters a RAM image of over 128 KB.
ROM_BYTES, BOOT_BYTES = 2 * MEGABYTE, 1 << 16
ROM = (1 << 32) - ROM_BYTES

UP_TO_YMM, UP_TO_ZMM = 0x07, 0xE7
LOADED_SEGMENT = 1
TRAILER = b"Shutdown"
FAULT_STATUS = 132

CONFIGURATION = """
megs: {megabytes}
cpu: model={model}, reset_on_triple_fault=0
romimage: file=rom
vgaromimage: file=/usr/share/vgabios/vgabios.bin
parport1: enabled=1, file=output
display_library: term
speaker: enabled=0
sound: driver=dummy
log: log
panic: action=fatal
"""


def memory_image(elf):
    """The program as it lies in memory from PROGRAM on, and its entry point."""
    entry, table = struct.unpack_from("<QQ", elf, 24)
    row_bytes, rows = struct.unpack_from("<HH", elf, 54)
    image = b""
    for row in range(table, table + rows * row_bytes, row_bytes):
        kind, _, offset, address, _, stored, size = struct.unpack_from("<IIQQQQQ", elf, row)
        if kind == LOADED_SEGMENT:
            if address < PROGRAM:
                sys.exit("Link the program with -static.")
            image = image.ljust(address - PROGRAM, b"\0")
            image += elf[offset : offset + stored].ljust(size, b"\0")
    return image, entry


def prepare(folder, request, given):
    image, entry = memory_image(request.program.read_bytes())
    image, start = (image, PROGRAM) if request.unmended else mended(image, PROGRAM, request.program)
    stored = image.rstrip(b"\0") + bytes(8)
    if len(stored + given) > ROM_BYTES - BOOT_BYTES:
        sys.exit("The program and its input do not fit into the ROM.")
    symbols = {
        "IMAGE": ROM,
        "IMAGE_BYTES": len(stored) - 8,
        "INPUT": ROM + len(stored),
        "INPUT_BYTES": len(given),
        "PROGRAM": start,
        "ENTRY": entry,
        "HEAP": ((start + len(image)) // MEGABYTE + 1) * MEGABYTE,
        "EXCHANGE": EXCHANGE,
        "CONTINUATION": CONTINUATION,
        "MEMORY_BYTES": MEMORY_BYTES,
        "SAVED_REGISTERS": UP_TO_YMM if request.without_zmm else UP_TO_ZMM,
    }
    definitions = [f"-D{name}={value}" for name, value in symbols.items()]
    source, rom = Path(__file__).with_name("rom.asm"), folder / "rom"
    subprocess.run(["nasm", "-f", "bin", *definitions, "-o", rom, source], check=True)
    rom.write_bytes((stored + given).ljust(ROM_BYTES - BOOT_BYTES, b"\0") + rom.read_bytes())
    configuration = CONFIGURATION.format(model=request.model, megabytes=MEMORY_BYTES // MEGABYTE)
    (folder / "configuration").write_text(configuration)
    (folder / "output").touch()
    (folder / "log").touch()
    (folder / "commands").write_text("continue\nquit\n")  # Debian builds it with its debugger.


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--without-zmm", action="store_true", help="as an older system would")
    parser.add_argument("--unmended", action="store_true", help="with the faults of Bochs")
    parser.add_argument("program", type=Path)
    request = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder, request, b"" if sys.stdin.isatty() else sys.stdin.buffer.read())
        # Its own status is 1 even after a normal shutdown.
        bochs = subprocess.run(
            ["bochs-bin", "-q", "-f", "configuration", "-rc", "commands"],
            cwd=folder,
            env=os.environ | {"TERM": "vt100"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=600,
        )
        output, log = ((folder / name).read_bytes() for name in ("output", "log"))
    if output[:-1].endswith(TRAILER):
        sys.stdout.buffer.write(output[:-1].removesuffix(TRAILER))
        return output[-1]
    sys.stdout.buffer.write(output)
    sys.stderr.buffer.write(
        b"The program did not reach its end.\n" + log[-4000:] + bochs.stderr[-400:]
    )
    return FAULT_STATUS


if __name__ == "__main__":
    sys.exit(main())
