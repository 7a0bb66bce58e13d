"""The manual's plots, from figures as they are published."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks.tuning_rows import SIZE_ISAS, SIZES, size_label

_GREY = "#6b7078"
_SERIES = ("with AVX-512", "with AVX2 and ADX")
_COLOURS = ("#0b6e99", "#8fc1d9")


def _on_both(label: str) -> tuple[str, str]:
    return label.format("avx512"), label.format("avx2+adx")


PEER_BARS = {
    "BLS12-381 pairing (blst)": _on_both("bls12-381 pairing, {} over blst"),
    "BLS signature verification (blst)": _on_both("bls12-381 verify from bytes, {} over blst"),
    "MSM of 65,536 points (blst)": _on_both("bls12-381 MSM of 65,536 in G1, {} over blst"),
    "BN254 pairing (mcl)": _on_both("bn254 pairing, {} over mcl"),
    "NTT of 2^16 (gnark-crypto)": _on_both("bls12-381-fr NTT of 2^16, {}, over gnark-crypto"),
    "Reed-Solomon 10 + 4 (ISA-L)": (
        "Reed-Solomon, GFNI, over ISA-L",
        "Reed-Solomon, avx2, over ISA-L",
    ),
}
"""Each task, and the label of its figure in each series."""

SIZE_LABELS = [size_label(m, isa) for isa in SIZE_ISAS for m in SIZES]


def draw(processor: str, figures: dict[str, str], folder: Path) -> None:
    plots = {"peers": _peers(processor, figures), "sizes": _sizes(figures)}
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "etagen"}):
        for name, plot in plots.items():
            plot.savefig(folder / f"{name}.svg", metadata={"Date": None, "Creator": None})


def _peers(processor: str, figures: dict[str, str]) -> Figure:
    plot = Figure(figsize=(8.4, 3.3), layout="constrained")
    panel = plot.subplots()
    columns = zip(_SERIES, zip(*PEER_BARS.values(), strict=True), strict=True)
    timed = {name: labels for name, labels in columns if figures.keys() >= set(labels)}
    for index, (name, labels) in enumerate(timed.items()):
        shown, height = [figures[label] for label in labels], 0.8 / len(timed)
        places = [task + height * (index + 0.5) - 0.4 for task in range(len(shown))]
        lengths = list(map(float, shown))
        bars = panel.barh(places, lengths, 0.95 * height, color=_COLOURS[index], label=name)
        panel.bar_label(bars, shown, padding=3, fontsize=9)
    panel.axvline(1, color=_GREY, linestyle="--", linewidth=1, label="the peer")
    panel.set_yticks(range(len(PEER_BARS)), list(PEER_BARS))
    panel.set_xticks([])
    panel.invert_yaxis()
    panel.margins(x=0.08, y=0.02)
    panel.spines[["top", "right", "bottom"]].set_visible(False)
    panel.set_title("etagen's time divided by the peer's: shorter is faster", loc="left")
    panel.set_xlabel(f"{processor}, one thread", color=_GREY)
    panel.legend(frameon=False, loc="upper left", bbox_to_anchor=(0.95, 1))
    return plot


def _sizes(figures: dict[str, str]) -> Figure:
    plot = Figure(figsize=(7, 4.4), layout="constrained")
    panel, degrees = plot.subplots(), list(SIZES)
    times = {label: float(figures[label]) for label in SIZE_LABELS if label in figures}
    for isa in (isa for isa in SIZE_ISAS if size_label(degrees[0], isa) in times):
        panel.loglog(degrees, [times[size_label(m, isa)] for m in degrees], "o-", label=isa)
    start = 2 * times[size_label(degrees[0], "portable")]
    slope = [start * (m / degrees[0]) ** 1.6 for m in degrees]
    panel.loglog(degrees, slope, "--", color=_GREY, label="the slope of m^1.6")
    panel.set_xticks(degrees, map(str, degrees))
    panel.set_xticks([], minor=True)
    panel.set(xlabel="m", ylabel="u")
    panel.set_title("One constant-time multiplication in GF(2^m)", loc="left", fontsize=11)
    panel.spines[["top", "right"]].set_visible(False)
    panel.legend(frameon=False)
    return plot
