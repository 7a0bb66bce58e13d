"""Chooses how to compute over a prime field, and says what the curve is worth."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import cast

from etagen.algebra.domain import PrimeField
from etagen.algebra.prime.curves import PrimeCurve, prime_curve
from etagen.algebra.prime.moduli import non_square
from etagen.algebra.prime.pairing import Kind
from etagen.algebra.prime.residues import MODULUS_BITS, ROOM_BITS
from etagen.algebra.subgroup import Subgroup
from etagen.errors import NoSuchCombinationError
from etagen.formulas.prime.setting import AteFormulas, PrimeFormulas
from etagen.ir import WORD_BITS, Routine
from etagen.notation import Modulus, NamedCurve
from etagen.plan.base import FIELD_ALONE, Family, LaneUse, Method, Resolved, SecondForm
from etagen.plan.machine import (
    MAX_LANES,
    MODES,
    ON_ZEN,
    choose_machine,
    describe_machine,
    lanes_refusal,
    names_a_method,
)
from etagen.plan.prime.layouts import Kernels, Layouts
from etagen.plan.prime.modulus import checked_prime, prime_name, prime_stem
from etagen.plan.request import Choice, Request, one_of
from etagen.targets import Target
from etagen.titles import field_title

PRIME_METHODS = {
    "scalar": ("words", "residues"),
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
    "bls12-377": (
        "This curve, from Zexe, is for proofs that nest. Its size is that of bls12-381, a little "
        "below 128 bits of security. No standard recommends it."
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
    "of about 460 bits, and a BLS12 curve one of at least 381."
)

_MOST_RESIDUE_BITS = 8 * MODULUS_BITS - ROOM_BITS
_ZEN_GAIN = 1.3
"""Of AVX2's lanes on primes of four words, as measured. With fewer ports, others may lose."""


@dataclass(frozen=True, kw_only=True)
class PrimeMethod(Method):
    mul: str
    only_on_zen: bool
    layouts: Layouts
    has_residues: bool
    forces_residues: bool


class PrimeFamily(Family):
    kind, title, options = "prime", "prime fields", ("pairing",)
    multipliers = tuple(dict.fromkeys(mul for own in PRIME_METHODS.values() for mul in own))

    def __init__(self, asked: Request, named: NamedCurve | Modulus) -> None:
        super().__init__(asked)
        pairing = "optimal-ate" if asked.pairing is None else asked.pairing
        self.pairing = cast(Kind, one_of("pairing", pairing, ("optimal-ate", "ate")))
        self.curve: PrimeCurve | None = None
        if isinstance(named, Modulus):
            self.p = checked_prime(named.number, asked.field)
        elif named.means_scalars:
            self.p = prime_curve(named.name).r
        else:
            self.curve = prime_curve(named.name)
            self.p = self.curve.p
        if self.curve is None and asked.sets("pairing"):
            raise NoSuchCombinationError(
                f"{field_title(prime_name(self.p))} has no pairing. Leave out --pairing."
            )
        self.paired_curve = None if self.only_field else self.curve
        self.encodings = _ENCODINGS.get(self.paired_curve.name, ()) if self.paired_curve else ()

    @property
    def characteristic(self) -> int:
        return self.p

    @property
    def stem(self) -> str:
        if self.curve is None:
            return prime_stem(self.p)
        return self.curve.name.replace(":-0x", "_minus_").replace(":0x", "_").replace("-", "_")

    @property
    def subgroup(self) -> Subgroup | None:
        curve = self.paired_curve
        return Subgroup(curve.b, curve.g1_cofactor, curve.r, "") if curve else None

    @property
    def domain(self) -> PrimeField:
        return PrimeField(self.p)

    @property
    def security(self) -> str:
        curve = self.paired_curve
        return SECURITY.get(curve.name, _OWN_CURVE) if curve else FIELD_ALONE

    def method(self, request: Request) -> PrimeMethod:
        return _choose_method(request, self.p, has_tower=self.paired_curve is not None)

    def with_lanes(self, request: Request, method: PrimeMethod) -> PrimeMethod:
        return method if request.sets("mul") else self.method(replace(request, mode="vertical"))

    def alternatives(self, request: Request, method: PrimeMethod) -> Iterator[PrimeMethod]:
        for mul in () if request.sets("mul") else prime_methods_for(method.target, method.mode):
            if mul not in (method.mul, "residues"):
                yield self.method(replace(request, mode=method.mode, mul=mul))

    def lane_use(self, method: PrimeMethod) -> LaneUse:
        if method.mul != "digits":
            return LaneUse()
        layouts, on_zen = method.layouts, method.only_on_zen
        time = layouts.lanes / (_ZEN_GAIN if on_zen else layouts.lane_gain)
        return LaneUse(
            min(max(ceil(time), 2), layouts.lanes),
            time,
            in_arrays=layouts.arrays_gain,
            only_on_zen=on_zen,
            is_forced=method.is_user_chosen,
        )

    def chosen(self, method: PrimeMethod) -> Resolved:
        name = self.curve.name if self.curve else prime_name(self.p)
        return {
            "field": name,
            "mul": method.mul,
            "pairing": self.pairing if self.paired_curve else None,
        }

    def choices(self, method: PrimeMethod) -> tuple[Choice, ...]:
        curve, size = self.curve, f"p has {self.p.bit_length()} bits"
        own = *method.choices, method.layouts.reduction
        if curve is None:
            return Choice("curve", "none", f"a prime field alone: {size}"), *own
        size = f"{curve.family.upper()} with u = {curve.u:#x}: {size}"
        if self.only_field:
            return Choice("curve", "none", f"field arithmetic alone, of {size}"), *own
        loop = "6u + 2" if (curve.family, self.pairing) == ("bn", "optimal-ate") else "t - 1"
        return (
            Choice("curve", equation(curve), f"{size}, and r has {curve.r.bit_length()}"),
            Choice("tower", tower(curve), f"G2 lies on the {curve.twist} twist"),
            Choice("pairing", self.pairing, f"a Miller loop over {loop}"),
            *own,
        )

    def summary(self, method: PrimeMethod) -> tuple[str, str]:
        mul = method.mul if method.mode == "horizontal" else "words"
        mul += " and residues" * method.has_residues
        return f"{mul} in {'C' if method.emit == 'c' else 'assembly'}", f"{method.lanes} lanes"

    def representations(self, method: PrimeMethod) -> Iterator[tuple[Kernels, Kernels | None]]:
        layouts, side_by_side = method.layouts, method.mul == "side-by-side"
        for spare_word in (False, True):
            yield (
                layouts.single(spare_word=spare_word, side_by_side=side_by_side),
                layouts.in_lanes(),
            )

    def describe(self, single: Kernels, lanes: Kernels | None) -> tuple[Choice, ...]:
        every = {"one product": single, "in lanes": lanes}
        return tuple(Choice(n, own.layout.description, "") for n, own in every.items() if own)

    def formulas(self, method: PrimeMethod) -> PrimeFormulas:
        if self.paired_curve:
            return AteFormulas(self.paired_curve, self.pairing)
        return PrimeFormulas(self.p, non_square(self.p))

    def arrays(self, method: PrimeMethod, single: Kernels) -> dict[str, Routine]:
        p = single.domain.characteristic
        layouts = method.layouts if p == self.p else _of_scalars(method, p)
        is_wanted = method.mul == "digits" if method.is_user_chosen else layouts.arrays_gain
        return layouts.arrays(single, use_lanes=is_wanted)

    def second_form(self, method: PrimeMethod, single: Kernels) -> SecondForm | None:
        if not method.has_residues:
            return None
        return method.layouts.residues(single, is_forced=method.forces_residues)

    def scalars(self, method: PrimeMethod) -> tuple[Kernels, PrimeFormulas] | None:
        if self.paired_curve is None:
            return None
        r = self.paired_curve.r
        return _of_scalars(method, r).single("fr_"), PrimeFormulas(r, non_square(r))


def _of_scalars(method: PrimeMethod, order: int) -> Layouts:
    """They keep the pairing's kind of words, whatever their size."""
    return replace(method.layouts, p=order, mode=method.mode.replace("horizontal", "scalar"))


def prime_methods_for(target: Target, mode: str) -> tuple[str, ...]:
    """None if the mode does not exist."""
    exists = mode == "scalar" or target.abilities.register_words > 1
    return tuple(
        m
        for m in PRIME_METHODS[mode]
        if exists and (m != "residues" or target.abilities.multiply_52)
    )


def equation(curve: PrimeCurve) -> str:
    return f"y^2 = x^3 + {curve.b}"


def tower(curve: PrimeCurve) -> str:
    real, imaginary = curve.xi
    xi = f"{real} {'+' if imaginary > 0 else '-'} {str(abs(imaginary)) * (abs(imaginary) > 1)}i"
    return f"i^2 = {curve.beta}, v^3 = {xi.removeprefix('0 + ')}, w^2 = v"


def _choose_method(request: Request, p: int, *, has_tower: bool) -> PrimeMethod:
    target, emit, unroll = choose_machine(request, has_carries=has_tower or p >> WORD_BITS > 0)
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
    layouts = Layouts(p, target, emit, mode, has_tower)
    lanes, count = request.lanes, layouts.lanes if mode == "vertical" else 1
    if lanes is not None and (lanes % count or not 0 < lanes <= (MAX_LANES if count > 1 else 1)):
        raise lanes_refusal(lanes, mode, count)
    if asked == "residues" and not layouts.has_room_for_residues:
        raise NoSuchCombinationError(
            f"--mul residues needs --isa avx512, and a p of 32 to {_MOST_RESIDUE_BITS} bits. "
            "Use --mul auto."
        )
    has_work = has_tower or request.formulas is not None
    has_residues = asked == "residues" or (asked != "words" and has_work and layouts.residues_gain)
    mul = PRIME_METHODS[mode][0] if asked == "auto" else asked
    is_doubtful = (asked, mode) == ("auto", "vertical") and layouts.lane_gain < 1
    only_on_zen = is_doubtful and _gains_on_zen(p, target)
    if is_doubtful and not only_on_zen:
        mul = "words"
    reason = "by the cost model, the fastest" if asked == "auto" else "as asked"
    reason += "; batches are faster without the lanes" * (count > 1 and mul == "words")
    reason += ON_ZEN * only_on_zen
    choices = (
        *describe_machine(request, target, emit, mode, lanes or count),
        Choice("multiplier", mul, reason),
    )
    has_better = emit == "c" and target.abilities.carry_chains and not layouts.item_bits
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
        is_user_chosen=names_a_method(request),
        only_on_zen=only_on_zen,
        layouts=layouts,
        has_residues=has_residues,
        forces_residues=asked == "residues",
    )


def _gains_on_zen(p: int, target: Target) -> bool:
    return target.abilities.register_words == 4 and 192 < p.bit_length() <= 256
