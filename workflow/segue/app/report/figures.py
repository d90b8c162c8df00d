"""The report's figures as SVG, small enough to be read on a phone."""

import io
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

INK, ACCENT, FAINT = "#1d2433", "#0b6e75", "#d5dae1"
# Okabe and Ito's colours, which colour-blind readers can tell apart, and two more.
COLOURS = ("#e69f00", "#56b4e9", "#cc79a7", "#009e73", "#d55e00", "#0072b2", "#d9c800", "#000000", "#7a4b1e")
STYLE: Any = {
    "font.size": 9.5,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.hashsalt": "segue",
}


@matplotlib.rc_context(STYLE)
def clicks_by_seeds(table: pl.DataFrame) -> bytes:
    figure, axes = _canvas()
    seeds = table["seeds"].unique().sort().to_list()
    methods = table.partition_by("method")
    for rows, nudge, colour, marker in zip(methods, np.linspace(-0.15, 0.15, len(methods)), COLOURS, cycle("os^vDP")):
        axes.errorbar(
            np.searchsorted(seeds, rows["seeds"]) + nudge,
            rows["clicks"].to_numpy(),
            rows["interval"].to_numpy(),
            label=rows["method"][0],
            color=colour,
            marker=marker,
            markersize=4,
            linewidth=1.4,
            elinewidth=0.6,
        )
    axes.set_xticks(range(len(seeds)), map(str, seeds))
    axes.set(xlabel="Seed tracks", ylabel="Clicks (fewer is better)", ylim=(0, min(axes.get_ylim()[1], 52)))
    figure.legend(loc="outside upper center", ncols=3)
    return _svg(figure)


@matplotlib.rc_context(STYLE)
def accuracy_by_cost(table: pl.DataFrame, marked: str, measure: str, label: str) -> bytes:
    """`table` has the best first, so labels that are spread down the margin keep their order."""
    figure, axes = _canvas(height=max(3.8, 0.22 * len(table)))
    points = table.select("method", "cpu_seconds", measure).iter_rows()
    for (method, seconds, value), height in zip(points, np.linspace(0.98, 0.02, len(table)), strict=True):
        colour = ACCENT if method == marked else INK
        axes.plot(seconds, value, "o", color=colour, markersize=7 if method == marked else 4.5, zorder=4)
        line = {"arrowstyle": "-", "color": FAINT, "linewidth": 0.8, "relpos": (0, 0.5)}
        axes.annotate(
            method, (seconds, value), (1.06, height), "data", "axes fraction", line, va="center", color=colour
        )
    axes.set(xscale="log", xlabel="CPU seconds to prepare and rank", ylabel=label)
    axes.yaxis.set_inverted(measure == "clicks")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    decades = np.log10(axes.get_xlim())
    axes.set_xlim(10 ** np.floor(decades[0]), 10 ** np.ceil(decades[1]))
    return _svg(figure)


@matplotlib.rc_context(STYLE)
def genre_map(points: pl.DataFrame, areas: pl.DataFrame) -> bytes:
    """The commonest genre is drawn first, so that it hides no rare one."""
    figure, axes = _canvas(height=4.6)
    dots: dict[str, Any] = {"s": np.clip(15_000 / len(points), 5, 30), "linewidths": 0, "rasterized": True}
    plain = points.filter(pl.col("genre").is_null())
    if len(plain):
        axes.scatter(plain["x"], plain["y"], color=FAINT, label="no genre", **dots)
    genres = sorted(points.drop_nulls("genre").partition_by("genre"), key=len, reverse=True)
    for rows, colour in zip(genres, cycle(COLOURS)):
        axes.scatter(rows["x"], rows["y"], color=colour, label=rows["genre"][0], **dots)
    disc = {"boxstyle": "circle", "facecolor": "white", "edgecolor": INK, "alpha": 0.85}
    for area in areas.unique("area", maintain_order=True).to_dicts() if len(areas) else ():
        axes.text(area["x"], area["y"], str(area["area"]), ha="center", va="center", color=INK, bbox=disc)
    axes.set_axis_off()
    figure.legend(loc="outside upper center", ncols=4, markerscale=(40 / dots["s"]) ** 0.5, handletextpad=0.1)
    return _svg(figure)


def _canvas(height: float = 3.8) -> tuple[Figure, Axes]:
    figure = Figure((4.6, height), layout="constrained")
    return figure, figure.subplots()


def _svg(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="svg", dpi=200, metadata={"Date": None, "Creator": None})
    return image.getvalue()
