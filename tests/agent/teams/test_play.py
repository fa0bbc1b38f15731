"""Roles, signals and the flag actions, as bots play them."""

import json

import pytest

from agent.bots import TeamBot, bot_text, load_bot, parse_bot
from agent.mind import new_mind, think
from agent.vocabulary import Behaviour, Condition
from arena.rounds import BotMatch, PreparedMap, play_round
from bridge.errors import InputError
from bridge.game.teams import BLUE, RED, Mode
from bridge.maps.load import load_map
from bridge.orders import Signal
from bridge.records import new
from bridge.support.enum_names import name_of
from tests.agent.players import Player, always
from tests.scenes import at_player
from tests.team_scenes import BLUE_BASE, RED_BASE, TeamScene


@pytest.fixture(scope="module")
def forts():
    return PreparedMap(load_map("forts"))


def test_members_take_the_roles_in_order_and_begin_the_list_again():
    team = TeamBot(roles=(3, 1), rules=[{"when": {"role_3": True}, "do": "camp"}, {"do": "strafe"}])
    scene = TeamScene()
    scene.add(1000 + 1000j)
    minds = [new_mind(team, 1, member=member) for member in range(4)]
    for mind in minds:
        think(mind, scene.stage.atlas, scene.look(0))
    assert [mind.fired_rule for mind in minds] == [0, 1, 0, 1]


def test_a_rule_sends_its_signal_once_a_second_with_the_enemy_that_it_sees():
    scene = TeamScene(Mode.TDM)
    sender = Player(scene, TeamBot(rules=[{"do": "heal", "send": 3}]), position=1000 + 1000j)
    scene.add(500 + 3500j, team=RED)
    scene.add(1400 + 1000j, team=BLUE)
    sender.play(2)
    heard = scene.look(1)
    first = heard.signals[0]
    assert (heard.signal_count, first.number, first.position) == (2, 3, 1000 + 1000j)
    assert (first.has_enemy, first.enemy_position) == (True, 1400 + 1000j)


def test_it_goes_to_the_signal_that_its_rule_asks_for_and_forgets_it():
    scene = TeamScene(Mode.TDM)
    rules = [{"when": {"signal_1": True}, "do": "go_to_signal"}, {"do": "camp"}]
    listener = Player(scene, TeamBot(rules=rules))
    scene.add(500 + 3500j)
    scene.order(1, signal=new(Signal, number=1, position=3000j, has_enemy=True, enemy_position=3000 + 900j))
    scene.order(1, signal=new(Signal, number=2, position=2000j))
    assert listener.decide().goal == 3000 + 900j
    scene.wait(5.1)
    listener.decide()
    assert listener.mind.fired_rule == 1


@pytest.mark.parametrize(("team", "rule"), [(RED, 1), (BLUE, 0)])
def test_only_an_enemys_shots_put_it_under_fire(team, rule):
    scene = TeamScene(Mode.TDM)
    target = Player(scene, TeamBot(rules=[{"when": {"under_fire": True}, "do": "heal"}, {"do": "camp"}]))
    scene.add(800 + 1000j, team=team)
    scene.wait(1)
    scene.shoot(1, at_player(0))
    scene.wait(0.7)
    target.decide()
    assert target.mind.fired_rule == rule


def test_capture_flag_takes_the_flag_and_brings_it_home():
    scene = TeamScene()
    runner = Player(scene, always("capture_flag"))
    assert runner.decide().goal == BLUE_BASE
    runner.play(17)
    assert runner.body.tally.captures == 1


def test_it_goes_after_the_carrier_in_view_and_shoots_that_one_first():
    scene = TeamScene()
    chaser = Player(scene, always("return_flag"), position=2000 + 1000j)
    scene.add(2200 + 1100j, team=BLUE)
    scene.add(RED_BASE, team=BLUE)
    scene.wait(1)
    scene.put(2, 2900 + 1000j)
    assert (chaser.decide().goal, chaser.mind.action.target) == (2900 + 1000j, 2)
    scene.put(2, 500 + 3500j)
    scene.wait(5)
    assert chaser.decide().goal == BLUE_BASE


def test_an_escort_runs_to_the_carrier_and_a_guard_to_its_base():
    scene = TeamScene()
    escort = Player(scene, always("escort_carrier"), position=2000 + 1000j)
    scene.add(BLUE_BASE, team=RED)
    scene.wait(0.1)
    scene.put(1, 3000 + 1100j)
    assert escort.decide().goal == 3000 + 1100j
    guard = Player(TeamScene(), always("guard_flag"), position=3000 + 1000j)
    guard.play(12)
    assert abs(guard.body.position - RED_BASE) < 500
    assert not guard.decide().travel


def test_veterans_attack_defend_and_return_their_flag():
    stage, veteran = PreparedMap(load_map("forts")), load_bot("veteran")
    rounds = [play_round(stage, [veteran] * 8, 600, seed, True, mode=Mode.CTF) for seed in range(3)]
    by_member = [[each[member] for each in rounds] for member in range(4)]
    grabs = [sum(each.flag_grabs for each in member) for member in by_member]
    assert grabs[1] < min(grabs[0], grabs[2], grabs[3]) / 2
    assert sum(each.captures for member in by_member for each in member) > 0
    assert sum(each.flag_returns for each in by_member[1]) > 0


def test_a_team_file_reads_back_and_a_plain_bot_is_written_as_before():
    team = TeamBot(roles=(1, 2), rules=[{"when": {"role_2": True}, "do": "camp", "send": 1}, {"do": "heal"}])
    content = json.loads(bot_text(team))
    assert parse_bot(content, "team.json") == team
    assert (content["format"], content["rules"][1]) == (2, {"when": {}, "do": "heal"})
    assert json.loads(bot_text(always("heal")))["format"] == 1


@pytest.mark.parametrize(
    ("change", "field"),
    [({"roles": [5]}, "roles"), ({"roles": []}, "roles"), ({"rules": [{"do": "heal", "send": 4}]}, "send")],
)
def test_a_role_or_signal_that_there_is_not_is_refused(change, field):
    with pytest.raises(InputError, match=field):
        parse_bot({"format": 2, "kind": "team", "rules": [{"do": "heal"}], **change}, "team.json")


@pytest.mark.parametrize(
    "rule",
    [{"when": {name_of(condition): True}, "do": "fall_back"} for condition in Condition]
    + [{"when": {"role_1": False}, "do": name_of(action)} for action in Behaviour],
)
def test_a_round_is_the_same_whether_or_not_the_arena_spares_looking_for_mates(rule, forts):
    def played(looks_anyway):
        team = TeamBot(rules=[rule, {"do": "capture_flag"}])
        match = BotMatch(forts, [team] * 4 + [load_bot("veteran")] * 4, 1, mode=Mode.CTF)
        for body in match.world.bodies:
            body.ignores_mates &= not looks_anyway
        match.play(30)
        return list(map(match.performance, range(8)))

    assert played(False) == played(True)
