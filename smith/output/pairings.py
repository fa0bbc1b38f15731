"""A champion's record by map and opponent, and its worst case."""

from dataclasses import asdict
from typing import Any

from evolution.stats.scorecard import CONFIDENCE
from evolution.summary import Champion, Pairing
from smith.output.tables import plain_table
from smith.output.terminal import say
from smith.output.wording import as_text, counted


def pairing_json(pairing: Pairing) -> dict[str, Any]:
    return {"map": pairing.map, "opponent": pairing.opponent, "record": asdict(pairing.record)}


def worst_case_line(champion: Champion) -> str:
    worst = champion.worst_case
    won = f"{worst.record.wins} of {counted(worst.record.rounds, 'round')}"
    return f"Its worst case is against {worst.opponent} on {worst.title}, where it won {won}."


def print_pairings(champion: Champion) -> None:
    numbers = ("Won", f"{CONFIDENCE:.0%} interval", "Kills a round")
    table = plain_table("Map", "Opponent", *numbers, numbers=numbers)
    for _, title, opponent, card in champion.pairings:
        interval = " to ".join(f"{end:.0%}" for end in card.win_interval)
        kills = " to ".join(f"{total / card.rounds:.1f}" for total in card.kills)
        table.add_row(as_text(title), as_text(opponent), f"{card.wins / card.rounds:.0%}", interval, kills)
    say("\nIts record by map and opponent:\n", style="bold")
    say(table)
    say(f"\n{worst_case_line(champion)}")
