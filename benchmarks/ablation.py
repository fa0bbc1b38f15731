"""What each part of the elitist search is worth, with the whole vocabulary, against the veteran.

The parts are switched on and off together, by a folded Hadamard design of 32 runs, so that every run
counts towards every part's effect and no pair of parts is mistaken for a third. An effect is the mean
with the part less the mean without it. All runs get the same game time.

    python -m benchmarks.ablation [--replicates N] [--workers N]
"""

import argparse
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
from scipy import linalg, stats

from agent.bots import SmithBot
from agent.vocabulary import Behaviour, Condition
from benchmarks.runs import evolve
from benchmarks.strength import Estimate, strength
from evolution.evaluation.successive_halving import rounds_in
from evolution.planning import load_plan
from evolution.stats.scorecard import CONFIDENCE

GAME_SECONDS = 160 * 3600
UNSEEN_ROUNDS = 30
SMALL = {
    "population": 32,
    "elitist.parents": 4,
    "playoff.finalists": 8,
    "playoff.rounds": 8,
    "playoff.judging_rounds": 1,
    # Only the rules and their limits evolve, in the words of `first-champion`.
    "elitist.evolve_technique": False,
    "elitist.simplifying_rounds": 0,
    "elitist.max_rules": 12,
    "vocabulary.conditions": [each for each in Condition if each <= Condition.PICKUP_DUE],
    "vocabulary.actions": [each for each in Behaviour if each <= Behaviour.FETCH_AMMO],
}

# Each part's setting, and its values for off and on.
PARTS: Mapping[str, tuple[str, Any, Any]] = {
    "Parents live on": ("elitist.keep_parents", False, True),
    "Shared seeds": ("trials.shared_seeds", False, True),
    "Heats": ("trials.heats", 1, 4),
    "Rounds of a quarter's length": ("trials.length", 1.0, 0.25),
    "Unlike parents": ("elitist.most_alike", 4, 2),
    "Crossover": ("elitist.crossover_rate", 0.0, 0.3),
    "Evolving limits": ("elitist.evolve_limits", False, True),
    "Pruning": ("elitist.prune", False, True),
    "A cost for each rule": ("fitness.rule", 0.0, 0.2),
    "A second map": ("trials.more_maps", [], ["columns"]),
    "A second opponent": ("trials.more_opponents", [], ["hunter"]),
    "Self-play": ("trials.self_play", False, True),
    "A hall of fame": ("trials.hall_of_fame", False, True),
}

# No run meets this one: it waits at the armour once it has a weapon.
STRANGER = SmithBot.model_validate(
    {"rules": [{"when": {"good_weapon": False}, "do": "fetch_weapon"}, {"do": "camp"}]}
)
TESTS = {
    "veteran": ("veteran", "duel"),
    "veteran, unseen map": ("veteran", "foundry"),
    "hunter, unseen map": ("hunter", "foundry"),
    "unseen opponent": (STRANGER, "duel"),
}


def outcomes(switches: Sequence[bool], seed: int) -> list[float]:
    """The champion's kill margin in each test, and its number of rules."""
    changes = SMALL | {key: values[on] for (key, *values), on in zip(PARTS.values(), switches, strict=True)}
    plan = load_plan("champion", changes)
    generations = round(GAME_SECONDS / (rounds_in(plan.heats) * plan.experiment.search_seconds))
    champion = evolve("champion", changes | {"seed": seed, "generations": generations}, workers=1).champion
    margins = [strength(champion.bot, UNSEEN_ROUNDS, 1, seed, *test).kill_margin for test in TESTS.values()]
    return [*margins, len(champion.record.rule_usage)]


def effects(switches: np.ndarray, values: np.ndarray) -> list[Estimate]:
    """Of each part on one outcome, by least squares."""
    model = np.column_stack([np.ones(len(values)), switches - 0.5])
    fitted, *_ = np.linalg.lstsq(model, values)
    freedom = len(values) - len(fitted)
    variance = np.sum((values - model @ fitted) ** 2) / freedom
    reaches = stats.t.ppf((1 + CONFIDENCE) / 2, freedom) * np.sqrt(
        variance * np.diag(np.linalg.inv(model.T @ model))
    )
    return [Estimate(mean, mean - reach, mean + reach) for mean, reach in zip(fitted, reaches, strict=True)][
        1:
    ]


def print_effects(switches: np.ndarray, results: np.ndarray) -> None:
    print(f"\nAfter {len(results)} runs", *TESTS, "rules", sep=" | ")
    print("The mean of all", *(f"{mean:+.1f}" for mean in results.mean(axis=0)), sep=" | ")
    for part, *row in zip(PARTS, *(effects(switches, column) for column in results.T), strict=True):
        print(part, *(f"{effect:+.1f}" for effect in row), sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=3)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    half = linalg.hadamard(16)[:, 1 : len(PARTS) + 1]
    design = np.vstack([half, -half]) > 0
    results: list[list[float]] = []
    with ProcessPoolExecutor(options.workers) as pool:
        for replicate in range(options.replicates):
            first_seed = 1000 + len(results)
            results += pool.map(outcomes, design.tolist(), range(first_seed, first_seed + len(design)))
            print_effects(np.tile(design, (replicate + 1, 1)), np.array(results))


if __name__ == "__main__":
    main()
