"""What each function does, for the documentation of a binding. The header has the rest."""

from etagen.operations.signatures import Outcome, Signature

_CHECKS = "and checks the length, the range, the curve and the subgroup"
_UNCHECKED = "decodes trusted data: it does NOT check the subgroup"

_BY_VERB = {
    "from_bytes": "decodes a big-endian integer, and refuses one that is too large",
    "from_bytes_le": "decodes a little-endian integer, and refuses one that is too large",
    "to_bytes": "gives the encoding, a big-endian integer",
    "to_bytes_le": "gives the encoding as a little-endian integer",
    "from_uniform": "reduces a big-endian integer of any length",
    "zero": "gives 0",
    "one": "gives 1",
    "add": "adds",
    "sub": "subtracts",
    "mul": "multiplies",
    "neg": "negates",
    "sqr": "squares",
    "inv": "inverts, and gives 0 for 0",
    "frob": "raises to the power p, the characteristic",
    "root": "takes the p-th root, where p is the characteristic",
    "trace": "gives the trace, from 0 to p - 1",
    "sqrt": "gives a square root, and fails if there is none",
    "solve_quadratic": "gives the z with z^2 + z = a and no constant term, or fails",
    "is_zero": "tells whether this is 0",
    "is_one": "tells whether this is 1",
    "equal": "tells whether the two are equal",
    "select": "gives a if the condition holds and else b, without a branch",
    "swap": "exchanges the two if the condition holds, without a branch",
    "wide_zero": "gives the empty sum of products",
    "mul_wide": "multiplies, and does not reduce",
    "mul_acc": "adds the product of a and b to this sum",
    "reduce": "reduces a sum of products",
    "dot": "gives the sum of the products",
    "ntt": "computes the number-theoretic transform, of a length that is a power of two",
    "inverse_ntt": "undoes the number-theoretic transform",
    "group_order": "gives the order of the groups, big-endian",
    "g.generator": "gives the generator",
    "g.infinity": "gives the point at infinity",
    "g.double": "doubles",
    "g.sum": "gives the sum of the points",
    "g.mul": "multiplies by a scalar",
    "g.msm": "gives the sum of the multiples, in constant time",
    "g.msm_vartime": "gives the sum of the multiples far faster, for public operands only",
    "g.is_infinity": "tells whether this is the point at infinity",
    "g.in_subgroup": "tells whether this is in the subgroup, as all are but unchecked points",
    "g.to_bytes": "gives the encoding with both coordinates, or one zero for infinity",
    "g.to_bytes_compressed": "gives the encoding with x alone, or one zero for infinity",
    "g.from_bytes": f"decodes either form, {_CHECKS}",
    "g.from_bytes_unchecked": _UNCHECKED,
    "g.from_uniform": "maps uniform bytes to the subgroup",
    "g.hash": "hashes to the subgroup, under a tag that must not be empty",
    "g.map": "maps one coordinate to the subgroup, by RFC 9380's map_to_curve and clear_cofactor",
    "g.to_evm": "gives the encoding of Ethereum's precompiles",
    "g.from_evm": f"decodes as Ethereum's precompiles do, {_CHECKS}",
    "g.from_evm_unchecked": _UNCHECKED,
    "g.to_zcash": "gives ZCash's encoding",
    "g.from_zcash": f"decodes either of ZCash's forms, {_CHECKS}",
    "g.prepare": "does the part of a pairing's work that depends on one point alone",
    "gt.inv": "inverts",
    "gt.pow": "raises to the power of a scalar",
    "gt.to_bytes": "gives the encoding",
    "gt.from_bytes": "decodes, and checks the length, the range and the subgroup",
    "pairing": "computes the pairing",
    "pairing_product": "gives the product of the pairings, with one final exponentiation",
    "pairing_check": "tells whether the product of the pairings is 1",
    "pairing_check_prepared": "tells whether the product of pairings with prepared points is 1",
    "pairing_prepared_g1": "computes the pairing of a prepared first point",
    "pairing_prepared_g2": "computes the pairing with a prepared second point",
}


def summary(signature: Signature) -> str:
    """A sentence without its subject."""
    single = signature.verb.removesuffix("_mt").removesuffix("_many")
    text = _BY_VERB.get(f"{signature.family.rstrip('12')}.{single}") or _BY_VERB[single]
    if single == "inv" and signature.outcome is Outcome.STATUS and not signature.batches:
        text = "inverts, and fails if there is no inverse"
    elif single == "inv" and signature.batches:
        text = "inverts"
    text += ", for each item" * ("_many" in signature.verb)
    if single.startswith("from_bytes") and signature.batches and not signature.allocates:
        text += ". After an error, those refused are 0, and the others are read"
    return text + ", on the pool's threads" * signature.verb.endswith("_mt") + "."
