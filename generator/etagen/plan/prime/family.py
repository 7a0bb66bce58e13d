"""Chooses how to compute over a prime field, and says what the curve is worth."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import cast

from etagen.algebra.domain import PrimeField
from etagen.algebra.prime.curves import PrimeCurve, prime_curve
from etagen.algebra.prime.pairing import Kind
from etagen.algebra.subgroup import Subgroup
from etagen.errors import NoSuchCombinationError
from etagen.formulas.prime.setting import AteFormulas, PrimeFormulas
from etagen.kernels.prime.across import Across
from etagen.kernels.prime.digits import Digits
from etagen.kernels.prime.field import PrimeKernels
from etagen.kernels.prime.words import Words
from etagen.notation import NamedCurve
from etagen.plan.base import FIELD_ALONE, Family, LaneUse, Method, Resolved
from etagen.plan.machine import (
    MAX_LANES,
    MODES,
    ON_ZEN_3,
    choose_machine,
    describe_machine,
    lanes_refusal,
    names_a_method,
)
from etagen.plan.request import Choice, Request, one_of
from etagen.targets import Target

PRIME_METHODS = {
    "scalar": ("words",),
    "horizontal": ("digits", "side-by-side"),
    "vertical": ("digits", "words"),
}

_ENCODINGS = {"bn254": ("evm",), "bls12-381": ("evm", "zcash")}
_RECOMMENDED = (
    "The IETF's draft on pairing-friendly curves recommends this one for 128-bit security."
)
SECURITY = {
    "bls12-381": (
        "The IETF's draft on pairing-friendly curves recommends this one, and puts it slightly "
        "below 128 bits of security, at about 126."
    ),
    "bn462": _RECOMMENDED,
    "bn254": (
        "This is Ethereum's curve, of EIP-196; other curves bear the same name. It gives at most "
        "100 bits of security, so use it only where a protocol demands it."
    ),
    "bn256-dsd": (
        "This curve is here to compare with Grabher et al. At about 100 bits of security it is "
        "too small for new uses."
    ),
}
_OWN_CURVE = (
    "etagen claims no security level for a curve of your own. For 128 bits, a BN curve needs a p "
    "of about 460 bits."
)

# The time for each product of two limbs, fitted to pairings on Zen 5.
_WORD_COSTS = (3.3, 3.3, 3.0)
"""By the chains of carries."""
_DIGIT_COST, _FUSED_DIGIT_COST = 2.2, 3.5
_TRUSTED_SHARE = 0.9
"""Of the gain that those give, what other processors keep."""
_ZEN_3_GAIN = 1.3
"""Of AVX2's lanes on primes of four words, as measured. With fewer ports, others may lose."""


@dataclass(frozen=True, kw_only=True)
class PrimeMethod(Method):
    mul: str
    only_on_zen_3: bool


class PrimeFamily(Family):
    kind, title, options = "prime", "prime fields", ("pairing",)
    multipliers = tuple(dict.fromkeys(mul for own in PRIME_METHODS.values() for mul in own))

    def __init__(self, asked: Request, named: NamedCurve) -> None:
        super().__init__(asked)
        pairing = "optimal-ate" if asked.pairing is None else asked.pairing
        self.pairing = cast(Kind, one_of("pairing", pairing, ("optimal-ate", "ate")))
        self.curve = prime_curve(named.name)
        self.encodings = () if self.only_field else _ENCODINGS.get(self.curve.name, ())

    @property
    def characteristic(self) -> int:
        return self.curve.p

    @property
    def stem(self) -> str:
        return self.curve.name.replace(":-0x", "_minus_").replace(":0x", "_").replace("-", "_")

    @property
    def subgroup(self) -> Subgroup | None:
        curve = self.curve
        return None if self.only_field else Subgroup(curve.b, curve.g1_cofactor, curve.r, "")

    @property
    def domain(self) -> PrimeField:
        return PrimeField(self.curve.p)

    @property
    def security(self) -> str:
        return FIELD_ALONE if self.only_field else SECURITY.get(self.curve.name, _OWN_CURVE)

    def method(self, request: Request) -> PrimeMethod:
        return _choose_method(request, self.curve)

    def with_lanes(self, request: Request, method: PrimeMethod) -> PrimeMethod:
        return method if request.sets("mul") else self.method(replace(request, mode="vertical"))

    def alternatives(self, request: Request, method: PrimeMethod) -> Iterator[PrimeMethod]:
        for mul in () if request.sets("mul") else PRIME_METHODS[method.mode]:
            if mul != method.mul:
                yield self.method(replace(request, mode=method.mode, mul=mul))

    def lane_use(self, method: PrimeMethod) -> LaneUse:
        if method.mul != "digits":
            return LaneUse()
        count, on_zen_3 = method.target.abilities.register_words, method.only_on_zen_3
        time = count / (
            _ZEN_3_GAIN if on_zen_3 else _lane_gain(self.curve, method.target, method.emit)
        )
        fewest = min(max(ceil(time), 2), count)
        return LaneUse(fewest, time, only_on_zen_3=on_zen_3, insists=method.is_named)

    def chosen(self, method: PrimeMethod) -> Resolved:
        pairing = None if self.only_field else self.pairing
        return {"field": self.curve.name, "mul": method.mul, "pairing": pairing}

    def choices(self, method: PrimeMethod) -> tuple[Choice, ...]:
        curve = self.curve
        size = f"{curve.family.upper()} with u = {curve.u:#x}: p has {curve.p.bit_length()} bits"
        if self.only_field:
            return Choice("curve", "none", f"field arithmetic alone, of {size}"), *method.choices
        loop = "6u + 2" if (curve.family, self.pairing) == ("bn", "optimal-ate") else "t - 1"
        return (
            Choice("curve", equation(curve), f"{size}, and r has {curve.r.bit_length()}"),
            Choice("tower", tower(curve), f"G2 lies on the {curve.twist} twist"),
            Choice("pairing", self.pairing, f"a Miller loop over {loop}"),
            *method.choices,
        )

    def summary(self, method: PrimeMethod) -> tuple[str, str]:
        mul = "words" if method.mode == "vertical" else method.mul
        return f"{mul} in {'C' if method.emit == 'c' else 'assembly'}", f"{method.lanes} lanes"

    def representations(
        self, method: PrimeMethod
    ) -> Iterator[tuple[PrimeKernels, PrimeKernels | None]]:
        p, abilities, chains = (
            self.curve.p,
            method.target.abilities,
            _chains(method.target, method.emit),
        )
        for spare_word in (False, True):
            words = Words(p, chains, spare_word=spare_word)
            if method.mode == "horizontal":
                words = Across(p, chains, abilities.register_words, spare_word=spare_word)
            lanes = (
                PrimeKernels(Digits(p, abilities), abilities) if method.mode == "vertical" else None
            )
            yield PrimeKernels(words, abilities, side_by_side=method.mul == "side-by-side"), lanes

    def describe(self, single: PrimeKernels, lanes: PrimeKernels | None) -> tuple[Choice, ...]:
        return tuple(
            Choice(name, f"Montgomery's method, {kernels.layout.description}", "")
            for name, kernels in (("one product", single), ("in lanes", lanes))
            if kernels
        )

    def formulas(self, method: PrimeMethod) -> PrimeFormulas:
        curve = self.curve
        return (
            PrimeFormulas(curve.p, curve.beta)
            if self.only_field
            else AteFormulas(curve, self.pairing)
        )


def prime_methods_for(target: Target, mode: str) -> tuple[str, ...]:
    """None if the mode does not exist."""
    return PRIME_METHODS[mode] if mode == "scalar" or target.abilities.register_words > 1 else ()


def equation(curve: PrimeCurve) -> str:
    return f"y^2 = x^3 + {curve.b}"


def tower(curve: PrimeCurve) -> str:
    real, imaginary = curve.xi
    xi = f"{real} {'+' if imaginary > 0 else '-'} {str(abs(imaginary)) * (abs(imaginary) > 1)}i"
    return f"i^2 = {curve.beta}, v^3 = {xi.removeprefix('0 + ')}, w^2 = v"


def _chains(target: Target, emit: str) -> int:
    """No C compiler keeps two chains apart, so C has its carries in words."""
    return 0 if emit == "c" else target.abilities.carry_chains


def _choose_method(request: Request, curve: PrimeCurve) -> PrimeMethod:
    target, emit, unroll = choose_machine(request, has_carries=True)
    if emit != "c" and not target.abilities.carry_chains:
        raise NoSuchCombinationError(
            f"Assembly for a prime field needs MULX, which --isa {target.name} lacks. "
            "Use --isa avx2+adx, or --emit c."
        )
    asked = one_of("mul", request.mul, ("auto", *PrimeFamily.multipliers))
    modes = [mode for mode in MODES if asked in ("auto", *PRIME_METHODS[mode])]
    mode = modes[0] if request.lanes in (None, 1) else "vertical"
    mode = one_of("mode", str(request.mode), MODES) if request.sets("mode") else mode
    if not prime_methods_for(target, mode):
        raise NoSuchCombinationError(
            f"--isa {target.name} has no {mode} mode ({MODES[mode]}). "
            "Use --isa avx2, or --mode scalar --mul auto."
        )
    if mode not in modes:
        raise NoSuchCombinationError(
            f"There is no --mul {asked} in {mode} mode. Use --mode {modes[0]}, or --mul auto."
        )
    lanes, count = request.lanes, target.abilities.register_words if mode == "vertical" else 1
    if lanes is not None and (lanes % count or not 0 < lanes <= (MAX_LANES if count > 1 else 1)):
        raise lanes_refusal(lanes, mode, count)
    mul = PRIME_METHODS[mode][0] if asked == "auto" else asked
    is_doubtful = (asked, mode) == ("auto", "vertical") and _lane_gain(curve, target, emit) < 1
    only_on_zen_3 = is_doubtful and _gains_on_zen_3(curve, target)
    if is_doubtful and not only_on_zen_3:
        mul = "words"
    reason = "by the cost model, the fastest" if asked == "auto" else "as asked"
    reason += "; batches of pairings are faster without the lanes" * (count > 1 and mul == "words")
    reason += ON_ZEN_3 * only_on_zen_3
    choices = (
        *describe_machine(request, target, emit, mode, lanes or count),
        Choice("multiplier", mul, reason),
    )
    has_better = emit == "c" and target.abilities.carry_chains
    notes = ["C cannot keep two chains of carries apart: --emit gas is faster."]
    return PrimeMethod(
        target=target,
        mode=mode,
        lanes=lanes or count,
        mul=mul,
        unroll=unroll,
        emit=emit,
        choices=choices,
        notes=tuple(notes if has_better else ()),
        is_named=names_a_method(request),
        only_on_zen_3=only_on_zen_3,
    )


def _gains_on_zen_3(curve: PrimeCurve, target: Target) -> bool:
    return target.abilities.register_words == 4 and 192 < curve.p.bit_length() <= 256


def _lane_gain(curve: PrimeCurve, target: Target, emit: str) -> float:
    """How many times as fast an instance can be trusted to be in full lanes as alone."""
    if not prime_methods_for(target, "vertical"):
        return 0
    words, digits = Words(curve.p, 0, spare_word=False), Digits(curve.p, target.abilities)
    alone = _WORD_COSTS[_chains(target, emit)] * words.limbs**2
    cost = _FUSED_DIGIT_COST if target.abilities.multiply_52 else _DIGIT_COST
    return _TRUSTED_SHARE * alone * digits.lanes / (cost * digits.limbs**2)
