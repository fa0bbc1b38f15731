"""The fitness chart as a picture file of its own."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from smith.image_files.map import INK, save_figure
from smith.report.charts.curves import BLUE, Chart, fitness_chart, fitness_formula, mean_fitness_chart
from smith.report.data import ReportData

INCHES = (9.0, 4.4)
MARGIN_INCHES = 0.15
MUTED, RULED = "#626b7a", "#e3e6eb"


def save_plot(runs: Sequence[ReportData], path: Path) -> None:
    """The file's ending gives its format."""
    figure = Figure(figsize=INCHES, layout=ConstrainedLayoutEngine(w_pad=MARGIN_INCHES, h_pad=MARGIN_INCHES))
    axes = figure.add_subplot()
    first, *others = runs
    chart = mean_fitness_chart(runs) if others else fitness_chart(first)
    draw_chart(axes, chart)
    captions = "\n".join(dict.fromkeys(map(_caption, runs)))
    caption = axes.set_title(captions, loc="left", fontsize=9.5, color=MUTED, parse_math=False)
    title = axes.annotate(
        f"{chart.quantity} per generation", (0, 1), (0, 8), xycoords=caption, textcoords="offset points"
    )
    title.set(fontsize=14, fontweight="bold", color=INK)
    save_figure(figure, path, path.suffix)


def _caption(run: ReportData) -> str:
    experiment = run.summary.plan.experiment
    title = run.summary.plan.map_title(run.summary.site.map_name)
    return (
        f"{fitness_formula(experiment.fitness, experiment.game.mode)}, in {experiment.search_seconds:g} s "
        f"against {experiment.opponent} on the map {title}. Measured {run.where}."
    )


def draw_chart(axes: Axes, chart: Chart) -> None:
    if chart.band:
        upper, lower = chart.band
        axes.fill_between(upper.generations, upper.values, lower.values, color=BLUE, alpha=0.07, linewidth=0)
    for curve in chart.curves:
        style = {"linewidth": 2.4 if curve.bold else 1.3, "linestyle": "--" if curve.dashed else "-"}
        (line,) = axes.plot(curve.generations, curve.values, color=curve.colour, marker="o", markevery=[-1])
        line.set(markersize=4, **style)
    labels = [curve.label for curve in chart.curves]
    legend = axes.legend(list(axes.lines), labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    full_height = axes.get_xaxis_transform()  # y runs from 0 to 1
    for generation in chart.marks:
        axes.axvline(generation, color=MUTED, linewidth=1, linestyle="--")
        axes.text(generation, 1, "new rules ", transform=full_height, ha="right", va="top", color=MUTED)
    axes.axhline(0, color=MUTED, linewidth=0.8, zorder=1)
    axes.set_xlabel("Generation", color=MUTED)
    axes.set_ylabel(chart.quantity, color=MUTED)
    axes.set_axisbelow(True)
    axes.margins(x=0.01)
    axes.grid(axis="y", color=RULED)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.tick_params(colors=MUTED, length=0)
    axes.spines[:].set_visible(False)
