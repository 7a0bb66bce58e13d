"""Every public function of a bundle.

A row gives the declaration in the header, the export, the wrapper that wipes the stack, the choice
of an instruction set, and the call in the check of constant time. With a formula it gives the whole
function. The others have a frame in templates/, for their bytes, their batch or their threads.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from etagen.operations import groups

_OWN_TYPE = re.compile(r"\b(?=(?:v?fe\w*|fr\w*|g[12t]\w*|pool) \*|pass_plan d)")


@dataclass(frozen=True)
class Operation:
    name: str
    """Without the prefix."""
    returns: str
    parameters: tuple[str, ...]
    calls: tuple[str, ...] | None = None
    """Patterns of the routines that it can reach. None if it does not wipe."""
    formula: Callable[..., Any] | None = None
    is_alias: bool = False
    """Whether it is a g2 function that only calls g1's, since the pairing is symmetric."""
    widths: tuple[int, ...] = ()
    """For a user's formula: the length of each parameter's array, for one item."""

    @property
    def arguments(self) -> list[str]:
        return [re.findall(r"\w+", re.split(r"[)[]", text)[0])[-1] for text in self.parameters]

    @property
    def is_decoder(self) -> bool:
        return self.returns == "int" and bool(re.match(r"(f[er]|g[12t])_(from_|map$)", self.name))


_Rows = dict[str, str | Callable[..., Any] | None]
"""By declaration: the formula, or else the patterns of `calls`. @ stands for the group."""

_ALWAYS = """
    void wipe(void *secret, size_t size)
    void wipe_after(void (*work)(void *), void *context, size_t work_bytes)
    const char *status_message(int status)
    int supported()
    const char *isa()
"""
_ELEMENTS = """
    int fe_from_bytes(fe *r, const uint8_t *in)
    void fe_to_bytes(uint8_t *out, const fe *a)
    void fe_zero(fe *r)
    void fe_one(fe *r)
    void fe_add(fe *r, const fe *a, const fe *b)
    void fe_sub(fe *r, const fe *a, const fe *b)
    void fe_mul(fe *r, const fe *a, const fe *b)
    void fe_neg(fe *r, const fe *a)
    void fe_sqr(fe *r, const fe *a)
    void fe_frob(fe *r, const fe *a)
    int fe_is_zero(const fe *a)
    int fe_equal(const fe *a, const fe *b)
    void fe_select(fe *r, int condition, const fe *a, const fe *b)
    void fe_swap(int condition, fe *a, fe *b)
    int fe_mul_many(fe *r, const fe *a, const fe *b, size_t n)
    void fe_wide_zero(fe_wide *r)
    void fe_mul_wide(fe_wide *r, const fe *a, const fe *b)
    void fe_mul_acc(fe_wide *r, const fe *a, const fe *b)
    void fe_reduce(fe *r, const fe_wide *a)
    int fe_from_bytes_le(fe *r, const uint8_t *in)
    void fe_to_bytes_le(uint8_t *out, const fe *a)
    int fe_from_bytes_many(fe *r, const uint8_t *in, size_t n)
    int fe_to_bytes_many(uint8_t *out, const fe *a, size_t n)
    int fe_from_bytes_le_many(fe *r, const uint8_t *in, size_t n)
    int fe_to_bytes_le_many(uint8_t *out, const fe *a, size_t n)
    int fe_add_many(fe *r, const fe *a, const fe *b, size_t n)
    int fe_sub_many(fe *r, const fe *a, const fe *b, size_t n)
    int fe_dot(fe *r, const fe *a, const fe *b, size_t n)
"""
_BY_FEATURE = {
    "root": """
        void fe_inv(fe *r, const fe *a)
        void fe_root(fe *r, const fe *a)
        int fe_inv_many(fe *r, const fe *a, size_t n)
    """,
    "units": """
        int fe_inv(fe *r, const fe *a)
        int fe_inv_many(fe *r, const fe *a, size_t n)
    """,
    "trace": "int fe_trace(const fe *a)",
    "sqrt": "int fe_sqrt(fe *r, const fe *a)",
    "solve_quadratic": "int fe_solve_quadratic(fe *r, const fe *a)",
    "from_plain": """
        void fe_from_uniform(fe *r, const uint8_t *in, size_t length)
        int fe_ntt(fe *r, const fe *a, size_t n)
        int fe_inverse_ntt(fe *r, const fe *a, size_t n)
    """,
    "lanes": """
        void vfe_pack(vfe *r, const fe *a)
        void vfe_unpack(fe *r, const vfe *a)
        void vfe_zero(vfe *r)
        void vfe_one(vfe *r)
        void vfe_broadcast(vfe *r, const fe *a, vfe_scratch *scratch)
        void vfe_select(vfe *r, const int *conditions, const vfe *a, const vfe *b)
        void vfe_add(vfe *r, const vfe *a, const vfe *b)
        void vfe_sub(vfe *r, const vfe *a, const vfe *b)
        void vfe_neg(vfe *r, const vfe *a)
        void vfe_mul(vfe *r, const vfe *a, const vfe *b, vfe_scratch *scratch)
        void vfe_sqr(vfe *r, const vfe *a, vfe_scratch *scratch)
        void vfe_inv(vfe *r, const vfe *a, vfe_scratch *scratch)
        void vfe_frob(vfe *r, const vfe *a, vfe_scratch *scratch)
        void vfe_root(vfe *r, const vfe *a, vfe_scratch *scratch)
        void vfe_wide_zero(vfe_wide *r)
        void vfe_mul_wide(vfe_wide *r, const vfe *a, const vfe *b, vfe_scratch *scratch)
        void vfe_mul_acc(vfe_wide *r, const vfe *a, const vfe *b, vfe_scratch *scratch)
        void vfe_reduce(vfe *r, const vfe_wide *a, vfe_scratch *scratch)
    """,
    "pairing": """
        void group_order(uint8_t *out)
        pool *pool_create(unsigned threads)
        void pool_destroy(pool *pool)
        unsigned pool_threads(const pool *pool)
    """,
}

_ENCODE, _DECODE = "@_to_* to_plain", "@_from_[sxz]* from_plain"
_HASH, _TAG = "@_from_elements* add mul from_plain", "const uint8_t *tag, size_t tag_length"
_MULTIPLES = "@ *r, const @ *p, const uint8_t *scalars, size_t n"
_BUCKETS = "@_digits @_mul* @_add @_double @_affine_points @_plus_affine @_chords* @_tangents*"
POINTS: _Rows = {
    "void @_generator(@ *r)": groups.generator,
    "void @_infinity(@ *r)": groups.infinity,
    "void @_neg(@ *r, const @ *p)": groups.neg,
    "void @_add(@ *r, const @ *p, const @ *q)": groups.add,
    "void @_double(@ *r, const @ *p)": groups.double,
    "void @_sum(@ *r, const @ *p, size_t n)": "@_add @_sum_pass",
    "void @_mul(@ *r, const @ *p, const uint8_t *scalar)": "@_digits @_mul*",
    f"int @_mul_many({_MULTIPLES})": "@_digits @_mul*",
    f"int @_msm({_MULTIPLES})": "@_digits @_mul* @_add",
    f"int @_msm_vartime({_MULTIPLES})": _BUCKETS,
    f"int @_msm_vartime_mt(pool *pool, {_MULTIPLES})": _BUCKETS,
    "int @_is_infinity(const @ *p)": groups.is_infinity,
    "int @_equal(const @ *p, const @ *q)": groups.are_equal,
    "int @_in_subgroup(const @ *p)": groups.in_subgroup,
    "size_t @_to_bytes(uint8_t *out, const @ *p)": _ENCODE,
    "size_t @_to_bytes_compressed(uint8_t *out, const @ *p)": _ENCODE,
    "int @_from_bytes(@ *r, const uint8_t *in, size_t length)": _DECODE,
    "int @_from_bytes_many(@ *r, const uint8_t *in, size_t length, size_t n)": _DECODE,
    "int @_from_bytes_unchecked(@ *r, const uint8_t *in, size_t length)": _DECODE,
    "void @_from_uniform(@ *r, const uint8_t *in)": _HASH,
    f"void @_hash(@ *r, const uint8_t *message, size_t length, {_TAG})": _HASH,
    "int @_hash_many(@ *r, const uint8_t *const *messages, const size_t *lengths, size_t n, "
    f"{_TAG})": _HASH,
}
_POINTS_BY_FEATURE: dict[str, _Rows] = {
    "g1_from_element": {"int @_map(@ *r, const uint8_t *in)": "@_from_element from_plain"},
    "evm": {
        "void @_to_evm(uint8_t *out, const @ *p)": _ENCODE,
        "int @_from_evm(@ *r, const uint8_t *in)": _DECODE,
        "int @_from_evm_unchecked(@ *r, const uint8_t *in)": _DECODE,
    },
    "zcash": {
        "size_t @_to_zcash(uint8_t *out, const @ *p, int compressed)": _ENCODE,
        "int @_from_zcash(@ *r, const uint8_t *in, size_t length)": _DECODE,
        "int @_from_zcash_many(@ *r, const uint8_t *in, size_t length, size_t n)": _DECODE,
    },
}
VALUES: _Rows = {
    "void gt_one(gt *r)": groups.gt_one,
    "void gt_mul(gt *r, const gt *a, const gt *b)": groups.gt_mul,
    "void gt_inv(gt *r, const gt *a)": groups.gt_inv,
    "void gt_pow(gt *r, const gt *a, const uint8_t *scalar)": groups.gt_pow,
    "int gt_is_one(const gt *a)": groups.gt_is_one,
    "int gt_equal(const gt *a, const gt *b)": groups.gt_equal,
    "void gt_to_bytes(uint8_t *out, const gt *a)": "gt_is_valid to_plain",
    "int gt_from_bytes(gt *r, const uint8_t *in)": "gt_in_subgroup from_plain",
}

_SEGMENTS = "miller_begin miller_jump miller_segment* gt_mul final_exponentiation"
_PAIR, _ONE = "const g1 *p, const g2 *q", f"affine_pairs pairing {_SEGMENTS}"
_SPLIT = f"{_ONE} miller_[sf]* walk_* absorb_* finish_pairing"
_PRODUCT = f"affine_pairs miller_loop miller_product* pairing_is_one {_SEGMENTS}"
_PREPARED = f"{_ONE} miller_prepared prepared_pair"
_PAIRINGS: _Rows = {
    f"void pairing(gt *r, {_PAIR})": _ONE,
    f"int pairing_many(gt *r, {_PAIR}, size_t n)": f"{_ONE} pairing_pass",
    f"int pairing_product(gt *r, {_PAIR}, size_t n)": _PRODUCT,
    f"int pairing_check({_PAIR}, size_t n)": _PRODUCT,
    "void g1_prepare(g1_prepared *r, const g1 *p)": "prepare_point",
    "void g2_prepare(g2_prepared *r, const g2 *q)": "prepare_point",
    "void pairing_prepared_g1(gt *r, const g1_prepared *p, const g2 *q)": _PREPARED,
    "void pairing_prepared_g2(gt *r, const g1 *p, const g2_prepared *q)": _PREPARED,
    "int pairing_check_prepared(const g1 *p, const g2_prepared *const *q, size_t n)": (
        f"{_PRODUCT} miller_prepared* prepared_point"
    ),
    f"int pairing_mt(pool *pool, gt *r, {_PAIR})": _SPLIT,
    f"int pairing_many_mt(pool *pool, gt *r, {_PAIR}, size_t n)": f"{_SPLIT} pairing_pass",
    f"int pairing_product_mt(pool *pool, gt *r, {_PAIR}, size_t n)": f"{_SPLIT} {_PRODUCT}",
}

PASS_FUNCTIONS: _Rows = {
    "pass_plan describe_pass(int which, size_t n)": None,
    "void run_pass(int which, void *r, const void *a, const void *b, size_t n, size_t m, "
    "void *work)": None,
}
"""Not public, but chosen among the instruction sets as the functions on lanes are."""

PACKED_FUNCTION: _Rows = {"size_t run_packed(int which, const void *const *arrays, size_t n)": None}
"""Not public either, and chosen in the same way."""


def operations(prefix: str, features: Collection[str]) -> dict[str, Operation]:
    """By name. A feature is an entry of the field, an encoding, lanes, a pairing, or a g2."""
    features = {*features, *["units"] * ("inv" in features and "root" not in features)}
    texts = [_ALWAYS, _ELEMENTS, *(text for name, text in _BY_FEATURE.items() if name in features)]
    if "fr_add" in features:
        own = _ELEMENTS, *(_BY_FEATURE[name] for name in ("root", "sqrt", "from_plain"))
        texts += [re.sub(r"\bfe(?=[_ ])", "fr", text) for text in own]
    plain: _Rows = dict.fromkeys(
        line.strip() for text in texts for line in text.strip().splitlines()
    )
    rows = [*rows_of(plain, prefix)]
    if "pairing" in features:
        of_points = POINTS.copy()
        for feature in (name for name in _POINTS_BY_FEATURE if name in features):
            of_points |= _POINTS_BY_FEATURE[feature]
        rows += rows_of(of_points, prefix, "g1")
        rows += rows_of(of_points, prefix, "g2", is_alias="g2" not in features)
        rows += rows_of(VALUES | _PAIRINGS, prefix)
    return {operation.name: operation for operation in rows}


def rows_of(
    rows: _Rows, prefix: str, group: str = "", *, is_alias: bool = False
) -> Iterator[Operation]:
    for declaration, behind in rows.items():
        head, _, rest = _OWN_TYPE.sub(f"{prefix}_", declaration.replace("@", group)).partition("(")
        name = head.split()[-1].lstrip("*")
        returns, parameters = head.removesuffix(name).strip(), rest[:-1].split(", ")
        calls = (
            (name,) if callable(behind) else behind and tuple(behind.replace("@", group).split())
        )
        yield Operation(
            name,
            returns,
            tuple(filter(None, parameters)),
            None if is_alias else calls or None,
            behind if callable(behind) and not is_alias else None,
            is_alias,
        )
