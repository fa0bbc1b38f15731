"""Where the parts of a chart go in its SVG picture."""

import math
from collections import defaultdict
from typing import NamedTuple

from smith.report.charts.curves import Chart, Curve

_MOST_STEPS = 7
_LEFT_MARGIN, _RIGHT_MARGIN, _TOP_MARGIN, _BOTTOM_MARGIN = 68, 14, 10, 42


class Tick(NamedTuple):
    at: float
    label: str


class Column(NamedTuple):
    """The strip of a chart that gives a generation's figures when the pointer rests on it."""

    left: float
    width: float
    text: str


def round_numbers(low: float, high: float) -> list[float]:
    """Evenly spaced whole numbers, from at most `low` to at least `high`."""
    least = max(1.0, (high - low) / _MOST_STEPS)
    power = 10 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
    first = math.floor(low / step)
    return [count * step for count in range(first, max(first + 1, math.ceil(high / step)) + 1)]


class Axes:
    def __init__(self, chart: Chart, width: int, height: int) -> None:
        self.left, self.right = _LEFT_MARGIN, width - _RIGHT_MARGIN
        self.top, self.bottom = _TOP_MARGIN, height - _BOTTOM_MARGIN
        self._chart = chart
        values = [value for curve in chart.curves for value in curve.values]
        levels = round_numbers(min(0, *values), max(0, *values))
        self._low, self._high = min(levels), max(levels)
        self._last = max(2, *(math.ceil(curve.generations[-1]) for curve in chart.curves))
        generations = {1, *(number for number in round_numbers(0, self._last) if 1 < number <= self._last)}
        self.x_ticks = [Tick(self.x(number), f"{number:,}") for number in sorted(generations)]
        self.y_ticks = [Tick(self.y(level), f"{level:,}".replace("-", "\N{MINUS SIGN}")) for level in levels]

    def x(self, generation: float) -> float:
        return round(self.left + (self.right - self.left) * (generation - 1) / (self._last - 1), 1)

    def y(self, value: float) -> float:
        return round(
            self.bottom - (self.bottom - self.top) * (value - self._low) / (self._high - self._low), 1
        )

    def line(self, curve: Curve) -> str:
        return " ".join(self._points(curve))

    def band(self, upper: Curve, lower: Curve) -> str:
        return " ".join([*self._points(upper), *reversed(self._points(lower))])

    def columns(self) -> list[Column]:
        lines = defaultdict(list)
        for curve in self._chart.curves:
            for generation, value in zip(curve.generations, curve.values, strict=True):
                lines[round(generation)].append(f"{curve.label}: {value:,.1f}")
        width = round((self.right - self.left) / max(1, len(lines) - 1), 1)
        return [
            Column(
                round(self.x(number) - width / 2, 1), width, "\n".join([f"Generation {number:,}", *figures])
            )
            for number, figures in lines.items()
        ]

    def _points(self, curve: Curve) -> list[str]:
        return [f"{self.x(x)},{self.y(y)}" for x, y in zip(curve.generations, curve.values, strict=True)]
