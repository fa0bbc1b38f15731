"""A run stores seeds and not positions, so under one version of the rules a seed must keep its result."""

import json

import pytest

from arena.rounds import RULES_VERSION
from tests.released.golden import ACTIONS, CASES, CONDITIONS, RESULTS, pin_missing, play
from tests.released.samples import losses, read_json

PIN = "python -m tests.released.golden"
PINNED = read_json(RESULTS).get(str(RULES_VERSION), {})


@pytest.mark.parametrize("name", list(CASES | PINNED))
def test_a_round_gives_its_pinned_result(name):
    assert name in PINNED, f"No result is pinned for RULES_VERSION {RULES_VERSION}. Write it with `{PIN}`."
    assert name in CASES, "This round is pinned, but its bot, word, map or weapon is gone."
    changes = losses(PINNED[name], play(name), "player")
    assert not changes, (
        f"The result changed: {'; '.join(changes)}. Stored rounds would no longer replay. "
        f"If that is meant, raise RULES_VERSION and run `{PIN}`."
    )


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_conditions_round_sees_it_hold_and_fail(condition):
    players = play(f"condition-{condition}")[: 4 if condition.startswith("role") else 1]
    holding, *failing = map(sum, zip(*(player["rule_usage"] for player in players), strict=True))
    assert min(holding, sum(failing)) > 0


@pytest.mark.parametrize("action", ACTIONS)
def test_an_actions_round_takes_it(action):
    assert play(f"action-{action}")[0]["rule_usage"][-1] > 0


def test_pinning_adds_what_is_missing_and_changes_nothing(tmp_path):
    first, *others = CASES
    before = {"0": {first: []}, str(RULES_VERSION): {name: [] for name in others}}
    path = tmp_path / "results.json"
    path.write_text(json.dumps(before), encoding="utf-8")
    assert pin_missing(path) == 1
    before[str(RULES_VERSION)][first] = play(first)
    assert read_json(path) == before
