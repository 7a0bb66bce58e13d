"""NIST K-283, for --field 2^283."""

import ladder

from etagen.language import Element, Mask, Scalar, routine

CURVE = ladder.Curve(a=0, b=1, cofactor_bits=2)


@routine
def ecdh(k: Scalar[283], x: Element, y: Element) -> tuple[Element, Mask]:
    """The secret that the key k shares with the public key (x, y), and whether that is valid."""
    return ladder.shared_secret(k, x, y, CURVE)
