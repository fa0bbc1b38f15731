"""The grid paper's figures 3 and 5 as a picture file, above what the same runs are worth on unseen rounds."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from evolution.reproduction.design import Weighting
from evolution.reproduction.results import Results
from smith.image_files.fitness import MARGIN_INCHES, MUTED, draw_chart
from smith.image_files.map import INK, save_figure
from smith.output.reproduction import extent
from smith.report.charts.paper_charts import best_fitness, unseen_lead

INCHES = (10.0, 7.2)

_ROWS = ((best_fitness, "the search's own rounds"), (unseen_lead, "unseen rounds"))


def save_reproduction_plot(results: Results, path: Path) -> None:
    """The file's ending gives its format."""
    figure = Figure(figsize=INCHES, layout=ConstrainedLayoutEngine(w_pad=MARGIN_INCHES, h_pad=MARGIN_INCHES))
    search_row, unseen_row = figure.subplots(len(_ROWS), len(Weighting))
    unseen_row[0].sharey(unseen_row[-1])  # unlike fitness, the lead has one scale under both weightings
    for row, (chart_of, rounds) in zip((search_row, unseen_row), _ROWS, strict=True):
        for axes, weighting in zip(row, Weighting, strict=True):
            draw_chart(axes, chart_of(results, weighting))
            axes.set_title(
                f"{weighting.capitalize()} weights, {rounds}", loc="left", fontsize=11, color=MUTED
            )
            legend = axes.get_legend()
            legend.remove()
    labels = [text.get_text() for text in legend.get_texts()]
    figure.legend(legend.legend_handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)
    title = f"The six grid experiments in the arena: means over {extent(results)}"
    figure.suptitle(title, fontsize=14, fontweight="bold", color=INK)
    save_figure(figure, path, path.suffix)
