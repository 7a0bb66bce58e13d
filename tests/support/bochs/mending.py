"""Rewrites the instructions that Bochs gets wrong, so that a program runs as on a processor."""

import re
import struct
import subprocess

# rom.asm has a routine here that exchanges CF and OF, and jumps to the address at CONTINUATION.
EXCHANGE, CONTINUATION = 0xFF000, 0x4020

_GF2P8AFFINEQB, _ADOX = rb"(\x62.|\xc4)..\xce", rb"\xf3[\x40-\x4f]?\x0f\x38\xf6"
_DETOUR_BYTES = 48


def mended(image, start, program):
    """The image, which lies in memory from `start` on, and where it starts afterwards."""
    if not any(re.search(encoding, image, re.S) for encoding in (_GF2P8AFFINEQB, _ADOX)):
        return image, start
    listing = subprocess.check_output(["objdump", "-d", "--insn-width=15", program], text=True)
    lines, image, detours = listing.splitlines(), bytearray(image), b""

    # Bochs 2.7 inverts every bit that GF2P8AFFINEQB gives. Its immediate can undo that.
    if b"Emulator 2.7" in subprocess.run(["bochs-bin", "--help"], capture_output=True).stdout:
        for address, code, _ in _instructions(lines, "gf2p8affineqb "):
            image[address + len(code) - 1 - start] ^= 0xFF

    # Its ADOX leaves the signed overflow in OF, not the carry. A detour is right in any version.
    for address, code, text in _instructions(lines, "\tadox "):
        place = start - len(detours) - _DETOUR_BYTES
        detours = _detour(place, code, address + len(code), "(%rip)" in text) + detours
        image[address - start : address - start + 5] = _jump(address, place)
    return detours + image, start - len(detours)


def _instructions(lines, mnemonic):
    for address, code, text in (line.split("\t") for line in lines if mnemonic in line):
        yield int(address.rstrip(":"), 16), bytes.fromhex(code), text


def _detour(place, adox, back, is_relative):
    """ADCX of the same operands, with CF and OF exchanged around it. It leaves the stack alone."""
    adcx = adox.replace(b"\xf3", b"\x66", 1)
    middle = place + len(_exchange(place, place))
    end = middle + len(adcx)
    if is_relative:
        adcx = adcx[:-4] + struct.pack("<i", struct.unpack("<i", adcx[-4:])[0] + back - end)
    return (_exchange(place, middle) + adcx + _exchange(end, back)).ljust(_DETOUR_BYTES, b"\0")


def _exchange(place, continuation):
    store = b"\xc7\x04\x25" + struct.pack("<II", CONTINUATION, continuation)  # mov dword [a], b
    return store + _jump(place + len(store), EXCHANGE)


def _jump(place, target):
    return b"\xe9" + struct.pack("<i", target - place - 5)
