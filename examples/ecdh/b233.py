"""NIST B-233, for --field 2^233."""

import ladder

from etagen.language import Element, Mask, Scalar, routine

CURVE = ladder.Curve(
    a=1, b=0x066647EDE6C332C7F8C0923BB58213B333B20E9CE4281FE115F7D8F90AD, cofactor_bits=1
)


@routine
def ecdh(k: Scalar[233], x: Element, y: Element) -> tuple[Element, Mask]:
    """The secret that the key k shares with the public key (x, y), and whether that is valid."""
    return ladder.shared_secret(k, x, y, CURVE)
