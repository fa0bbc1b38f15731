"""Grid rules as arrays, the form in which they are recorded, bred and matched."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic_core import SchemaValidator, core_schema

from agent.bots import GridRule
from agent.vocabulary import CELL_SIGNS

_SIGNS, _VALUES = "".join(CELL_SIGNS.values()).encode(), bytes(CELL_SIGNS)
_TO_VALUES, _TO_SIGNS = bytes.maketrans(_SIGNS, _VALUES), bytes.maketrans(_VALUES, _SIGNS)


@dataclass(frozen=True, eq=False)
class GridTable:
    """Each array has one entry for each rule."""

    grids: np.ndarray  # rules x side x side, of uint8
    forward: np.ndarray
    right: np.ndarray
    turn: np.ndarray
    attack: np.ndarray

    @property
    def side(self) -> int:
        return int(self.grids.shape[1])

    @classmethod
    def of(cls, rules: Sequence[GridRule]) -> "GridTable":
        if isinstance(rules, _RulesOfTable):
            return rules.table
        side = rules[0].grid.index(" ")
        cells = "".join(rule.grid for rule in rules).encode().translate(_TO_VALUES, b" ")
        return cls(
            grids=np.frombuffer(cells, np.uint8).reshape(len(rules), side, side),
            forward=np.array([rule.forward for rule in rules]),
            right=np.array([rule.right for rule in rules]),
            turn=np.array([rule.turn for rule in rules]),
            attack=np.array([rule.attack for rule in rules]),
        )

    def take(self, indices: np.ndarray) -> "GridTable":
        return GridTable(**{name: column[indices] for name, column in vars(self).items()})

    def rules(self) -> tuple[GridRule, ...]:
        rows = np.full((*self.grids.shape[:2], self.side + 1), ord(" "), np.uint8)
        rows[:, :, :-1] = self.grids
        text = rows.tobytes().translate(_TO_SIGNS).decode()
        step = self.side * (self.side + 1)
        grids = [text[start : start + step - 1] for start in range(0, len(text), step)]
        columns = (
            self.forward.astype(int),
            self.right.astype(int),
            self.turn.round(2),
            self.attack.astype(bool),
        )
        commands = (column.tolist() for column in columns)
        fields = [
            {"grid": grid, "forward": forward, "right": right, "turn": turn, "attack": attack}
            for grid, forward, right, turn, attack in zip(grids, *commands, strict=True)
        ]
        rules = _RulesOfTable(_rule_maker().validate_python(fields))
        rules.table = GridTable(_read_only(self.grids), *map(_read_only, columns))
        return rules


class _RulesOfTable(tuple[GridRule, ...]):
    """Rules that keep their table, so that a bred bot's text is not read back for each of its rounds."""

    table: GridTable


def _read_only(column: np.ndarray) -> np.ndarray:
    copy = column.copy()
    copy.flags.writeable = False
    return copy


@functools.cache
def _rule_maker() -> SchemaValidator:
    """Checks nothing: a table's rules are sound, and checking them took longer than breeding them."""
    fields = {name: core_schema.model_field(core_schema.any_schema()) for name in GridRule.model_fields}
    rule = core_schema.model_schema(GridRule, core_schema.model_fields_schema(fields))
    return SchemaValidator(core_schema.tuple_schema([rule], variadic_item_index=0))
