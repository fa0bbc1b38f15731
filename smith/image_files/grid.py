"""Grid rules as pictures. `rules_figure` serves any page that wants them."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Wedge

from agent.bots import GridPolicy, GridRule
from agent.grid.table import GridTable
from agent.vocabulary import HIDDEN, OPPONENT
from evolution.evaluation.rule_usage import UsedRule
from smith.image_files.map import FLOOR, INK, START, save_figure
from smith.output.grid_rules import step_words, turn_words

SHADOW, ENEMY, FIRE, TURN = "#8d96a5", "#d6246e", "#e8590c", "#2b9a48"
COLUMNS = 3
RULE_INCHES = (3.2, 3.6)
MARGIN_INCHES = 0.8  # for the title and the legend
# Lengths, where the picture reaches 1 from the bot.
STEP_LENGTH, TURN_RADIUS, SHOT_LENGTH = 0.5, 0.7, 0.95


def save_rules_picture(grid: GridPolicy, rules: Sequence[UsedRule], title: str, path: Path) -> None:
    save_figure(rules_figure(grid, rules, title), path, ".png")


def rules_figure(grid: GridPolicy, rules: Sequence[UsedRule], title: str = "") -> Figure:
    rows, (width, height) = max(1, math.ceil(len(rules) / COLUMNS)), RULE_INCHES
    figure = Figure(figsize=(COLUMNS * width, rows * height + MARGIN_INCHES), layout="constrained")
    for place, used in enumerate(rules, start=1):
        axes = figure.add_subplot(rows, COLUMNS, place)
        draw_rule(axes, used.rule, grid.server_aim)
        axes.set_title(f"Rule {used.number}: {used.share:.1%}", fontsize=11, color=INK)
    figure.suptitle(title, fontsize=13, fontweight="bold", color=INK, parse_math=False)
    keys = [
        Line2D([], [], color=INK, marker="^", linestyle="", label="the bot, facing up"),
        Line2D([], [], color=ENEMY, marker="o", linestyle="", label="opponent"),
        Patch(color=SHADOW, label="in or behind a wall"),
        Patch(color=TURN, alpha=0.4, label="turn"),
        Line2D([], [], color=START, linewidth=2.5, label="step, after the turn"),
        Line2D([], [], color=FIRE, linestyle="--", label="fire"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    return figure


def draw_rule(axes: Axes, rule: GridRule, server_aim: bool) -> None:
    (cells,) = GridTable.of([rule]).grids
    axes.imshow(cells == HIDDEN, cmap=ListedColormap([FLOOR, SHADOW]), vmin=0, vmax=1, extent=(-1, 1, -1, 1))
    rows, columns = (np.argwhere(cells == OPPONENT).T - len(cells) // 2) * 2 / len(cells)
    opponents = columns - 1j * rows
    axes.scatter(opponents.real, opponents.imag, s=80, color=ENEMY, edgecolors="white", zorder=5)
    axes.scatter(0, 0, s=70, marker="^", color=INK, edgecolors="white", zorder=4)
    view = 1j * np.exp(-1j * math.radians(rule.turn))  # a positive turn is to the right
    start, end = sorted((90.0, 90.0 - rule.turn))
    if end > start:
        axes.add_patch(Wedge((0, 0), TURN_RADIUS, start, end, color=TURN, alpha=0.4))
    if rule.attack:
        shot = opponents[0] if server_aim and len(opponents) else SHOT_LENGTH * view
        axes.plot([0, shot.real], [0, shot.imag], color=FIRE, linestyle="--", linewidth=1.8, zorder=2)
    if step := view * complex(rule.forward, -rule.right):
        step *= STEP_LENGTH / abs(step)
        arrow = {"arrowstyle": "-|>", "color": START, "linewidth": 2.5, "shrinkA": 0, "mutation_scale": 16}
        axes.annotate("", (step.real, step.imag), (0, 0), arrowprops=arrow, zorder=3)
    axes.set(xlim=(-1, 1), ylim=(-1, 1), xticks=[], yticks=[])
    caption = f"{step_words(rule)}, {turn_words(rule)}{', fire' if rule.attack else ''}"
    axes.set_xlabel(caption, fontsize=9.5, color=INK)
