import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.bots import SmithBot
from agent.mind import new_mind, rule_usage, think
from agent.rules.truth_table import situations
from agent.vocabulary import PAPER_CONDITIONS, Behaviour
from bridge.game.weapons_and_items import Weapon
from tests.scenes import Scene

rules = st.fixed_dictionaries(
    {
        "when": st.dictionaries(st.sampled_from(PAPER_CONDITIONS), st.booleans()),
        "do": st.sampled_from(Behaviour),
    }
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(rules, min_size=1, max_size=12))
def test_the_rule_that_fires_is_least_contradicted_then_most_specific_then_earliest(rule_list):
    table = situations(SmithBot(rules=rule_list))
    assert len(table) == 16
    for conditions, fired in table:
        ranks = [
            (
                sum(conditions[name] != value for name, value in rule["when"].items()),
                -len(rule["when"]),
                index,
            )
            for index, rule in enumerate(rule_list)
        ]
        assert fired == min(ranks)[-1]


@pytest.mark.parametrize(
    ("condition", "field", "holds_at", "fails_at"),
    [
        ("low_health", "health", 49, 50),
        ("low_armor", "armor", 24, 25),
        ("good_weapon", "weapon", Weapon.SHOCK_RIFLE, Weapon.ASSAULT_RIFLE),
        ("enemy_visible", "facing", 1, -1),
    ],
)
def test_each_condition_turns_at_its_limit(condition, field, holds_at, fails_at):
    scene = Scene()
    body = scene.add(500 + 500j)
    scene.add(1500 + 500j)
    mind = new_mind(
        SmithBot(rules=[{"when": {condition: value}, "do": "heal"} for value in (True, False)]), 0
    )
    for value, usage in ((holds_at, (1, 0)), (fails_at, (1, 1))):
        setattr(body, field, value)
        think(mind, scene.stage.atlas, scene.look(0))
        assert rule_usage(mind) == usage
