"""Grid rules, drawn in the terminal."""

from collections.abc import Sequence

from rich.columns import Columns
from rich.panel import Panel
from rich.text import Text

from agent.bots import GridRule
from agent.vocabulary import CELL_SIGNS, HIDDEN, OPPONENT
from evolution.evaluation.rule_usage import UsedRule
from smith.output.terminal import console, say

_LEAST_WIDTH = 25  # room for the captions

# By forward, then by right, each from -1 to 1.
_STEPS = (
    (("↙", "back left"), ("↓", "back"), ("↘", "back right")),
    (("←", "left"), ("·", "still"), ("→", "right")),
    (("↖", "forward left"), ("↑", "forward"), ("↗", "forward right")),
)
# A character is about twice as high as wide, so it stands for two cells: neither hidden, upper, lower, both.
_BLOCKS, _PLAIN_BLOCKS = " ▀▄█", ' ",#'


def step_words(rule: GridRule) -> str:
    _, words = _STEPS[rule.forward + 1][rule.right + 1]
    return words


def turn_words(rule: GridRule) -> str:
    degrees = round(rule.turn)
    return f"turn {abs(degrees)}° {'right' if degrees > 0 else 'left'}" if degrees else "no turn"


def print_grid_rules(rules: Sequence[UsedRule]) -> None:
    plain = console().options.ascii_only
    say(Columns([_panel(used, plain) for used in rules]))
    hidden = (_PLAIN_BLOCKS if plain else _BLOCKS)[-1]
    say(f"^ is the bot, facing up; O is its opponent; {hidden} is in or behind a wall. It turns, then steps.")


def _panel(used: UsedRule, plain: bool) -> Panel:
    rule = used.rule
    arrow, words = _STEPS[rule.forward + 1][rule.right + 1]
    rows = rule.grid.split()
    text = _picture(rows, _PLAIN_BLOCKS if plain else _BLOCKS)
    text.append(words if plain else f"{arrow} {words}", style="bold blue")
    text.append(f"\n{turn_words(rule).replace('°', ' deg') if plain else turn_words(rule)}, ")
    text.append("FIRE" if rule.attack else "no fire", style="bold red" if rule.attack else "")
    title = f"Rule {used.number}: {used.share:.1%}"
    return Panel(text, title=title, padding=0, width=max(len(rows), _LEAST_WIDTH) + 2)


def _picture(rows: list[str], blocks: str) -> Text:
    text, half = Text(no_wrap=True), len(rows) // 2
    for top in range(0, len(rows), 2):
        text.append(" " * ((_LEAST_WIDTH - len(rows)) // 2))
        for column, cells in enumerate(zip(*rows[top : top + 2], strict=True)):
            if CELL_SIGNS[OPPONENT] in cells:
                text.append("O", style="bold red")
            elif (top // 2, column) == (half // 2, half):
                text.append("^", style="bold blue")
            else:
                hidden = sum(1 << place for place, cell in enumerate(cells) if cell == CELL_SIGNS[HIDDEN])
                text.append(blocks[hidden], style="dim")
        text.append("\n")
    return text
