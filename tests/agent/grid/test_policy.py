import numpy as np
import pytest

from agent.bots import GridBot, HybridBot, StockBot, load_bot, parse_bot, save_bot
from agent.grid.table import GridTable
from agent.mind import NO_RULE, new_mind, rule_usage, think
from agent.recordings.frames import rules_from
from arena.players.recorder import record_frames
from arena.rounds import BotMatch, PreparedMap
from bridge.errors import InputError
from bridge.game.weapons_and_items import Fire, Weapon
from bridge.maps.load import load_map
from bridge.orders import Mark
from tests.scenes import Scene

WANDER = {"grid": "... ... ...", "forward": 1, "turn": -10}
SHOOT = {"grid": ".O. ... ...", "right": 1, "attack": True}
TEACHER = StockBot(name="veteran", server_aim=False, decision_period=0.1)


def decide(bot, opponent):
    scene, mind = Scene(), new_mind(bot, 0)
    scene.add(1000 + 1000j)
    scene.add(opponent)
    think(mind, scene.stage.atlas, scene.look(0))
    return mind


@pytest.mark.parametrize(("server_aim", "mark"), [(False, Mark.PLACE), (True, Mark.PLAYER)])
def test_the_nearest_rule_gives_the_command(server_aim, mark):
    bot = GridBot(grid={"rules": [WANDER, SHOOT], "server_aim": server_aim})
    mind = decide(bot, 1500 + 1000j)
    assert (mind.action.right, mind.action.fire, mind.orders.target.mark) == (1, Fire.PRIMARY, mark)
    mind = decide(bot, 500 + 1000j)
    assert (mind.action.forward, mind.action.turn, mind.action.fire, rule_usage(mind)) == (
        1,
        -10,
        Fire.HOLD,
        (1, 0),
    )


@pytest.mark.parametrize(
    ("do", "opponent", "fired"), [("engage", 1500, 1), ("engage", 2500, NO_RULE), ("heal", 1500, NO_RULE)]
)
def test_a_hybrid_fights_by_the_grid_only_while_engaging_an_opponent_on_it(do, opponent, fired):
    mind = decide(HybridBot(rules=[{"do": do}], grid={"rules": [WANDER, SHOOT]}), opponent + 1000j)
    assert mind.fired_grid_rule == fired
    assert rule_usage(mind) == (1, 0, int(fired == 1))


def test_a_grid_bot_survives_its_file_and_its_table(tmp_path):
    bot = GridBot(grid={"rules": [WANDER, SHOOT, {"grid": "#.# ... O##", "turn": 3.25}]})
    save_bot(bot, tmp_path / "bot.json")
    assert load_bot(str(tmp_path / "bot.json")) == bot
    assert GridTable.of(bot.grid.rules).rules() == bot.grid.rules


def test_the_table_that_bred_rules_keep_is_the_one_in_their_text():
    grids, steps = np.ones((2, 3, 3), np.uint8), np.array([1, -1])
    rules = GridTable(grids, steps, -steps, np.array([1.2345, -7.0]), np.array([0, 1])).rules()
    grids[0, 0, 0] = steps[0] = 0
    kept, read = GridTable.of(rules), GridTable.of(list(rules))
    for name, column in vars(read).items():
        assert vars(kept)[name].tolist() == column.tolist()


@pytest.mark.parametrize(
    ("grids", "message"),
    [([".. .."], "must be odd"), (["... ... ...", ".... .. ..."], r"rules\[1\].grid: expected 3 rows of 3")],
)
def test_misshapen_grids_are_refused(grids, message):
    with pytest.raises(InputError, match=message):
        parse_bot({"kind": "grid", "grid": {"rules": [{"grid": grid} for grid in grids]}}, "bot")


def test_filming_a_grid_bot_gives_back_its_own_grids_and_commands():
    stage = PreparedMap(load_map("columns"))
    bot = GridBot(grid={"rules": [{"grid": "... ... ...", "forward": 1, "right": -1, "turn": 7}]})
    match = BotMatch(stage, [bot, load_bot("idle")], 1)
    frames = record_frames(match, 10)
    assert len(frames) == 99
    assert set(zip(frames["forward"], frames["right"], frames["attack"], strict=True)) == {(1, -1, False)}
    assert frames["turn"] == pytest.approx(7, abs=0.5)
    assert rules_from(frames, stage.atlas.floors, 15, 1500).grids.shape == (99, 15, 15)


def test_with_one_weapon_both_hold_it_and_never_run_dry():
    match = BotMatch(PreparedMap(load_map("columns")), [TEACHER, TEACHER], 1, only_weapon=Weapon.FLAK_CANNON)
    frames = record_frames(match, 60, players=2)
    assert 0.2 < np.mean(frames["attack"]) < 0.9
    assert match.performance(0).damage_dealt > 100
    for body in match.world.bodies[:2]:
        assert body.ammo[Weapon.FLAK_CANNON] >= 15
        assert body.ammo[Weapon.ASSAULT_RIFLE] >= 100
