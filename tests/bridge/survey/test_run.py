"""Surveys of the mock, over its control port."""

import contextlib

import pytest

from arena.mock.commands import traces
from arena.mock.network import serving
from arena.mock.server import MockServer
from benchmarks.survey_accuracy import TARGET, agreement
from bridge.errors import UnreachableError
from bridge.gamebots.address import Address
from bridge.gamebots.codec import Message, message
from bridge.gamebots.connection import Connection, Server
from bridge.maps.load import load_map
from bridge.survey import probe
from bridge.survey.flatten import playable
from bridge.survey.run import fingerprint, survey_server
from tests.scenes import closet


@contextlib.contextmanager
def server_of(game_map, patience=120, **options):
    with serving(MockServer(game_map, **options), speed=300) as network:
        yield Server(Address("127.0.0.1", *network.ports), patience=patience)


def traced(game_map, **options):
    """Whether a survey had to trace, and its result."""
    reports = []
    with server_of(game_map) as server:
        survey = survey_server(server, lambda *report: reports.append(report), **options)
    assert all(done <= total for done, total in reports)
    return reports[-1:] == [(survey.traces, survey.traces)], survey


def test_grids_from_a_survey_of_training_day_agree_with_the_true_maps(data_folder):
    true = load_map(str(data_folder / "DM-TrainingDay.navmesh"))
    _, survey = traced(true)
    assert min(agreement(true, survey.map)) >= TARGET
    copy = playable(survey.flat)
    assert (len(copy.starts), len(copy.items)) == (len(true.starts), len(true.items))


def test_walls_stand_where_the_traces_hit_them():
    true = closet()
    _, survey = traced(true)
    (floor,), (found,) = true.floors, survey.map.floors
    assert (set(found.outline), set(*found.holes)) == (set(floor.outline), set(*floor.holes))
    assert survey.lost == 0
    assert playable(survey.flat).nodes == true.nodes


def test_a_map_is_traced_once_and_another_of_the_same_name_is_not_taken_for_it():
    at_first, first = traced(closet())
    assert at_first
    assert traced(closet()) == (False, first)
    assert traced(closet(), fresh=True) == (True, first)
    again, other = traced(closet(side=900))
    assert again
    assert other.map.floors != first.map.floors


def test_a_damaged_cache_is_replaced(survey_cache):
    _, first = traced(closet())
    (file,) = survey_cache.glob("surveys/*.json")
    file.write_text(file.read_text()[:200])
    assert traced(closet()) == (True, first)


def test_lifts_and_dropped_weapons_do_not_change_a_maps_fingerprint():
    def described(z):
        lift = message("NAV", Id="lift", Location=(0.0, 0.0, z), LiftCenter=True)
        return [message("NFO", Level="x"), lift, message("INV", Location=(z, z, z), Dropped=True)]

    assert fingerprint(described(1.0)) == fingerprint(described(2.0))


def test_no_more_is_asked_than_the_server_reads_in_two_ticks(monkeypatch):
    unanswered, most = set(), 0
    send, receive = Connection.send, Connection.receive

    def counting_send(connection, commands):
        nonlocal most
        unanswered.update(command.text("Id") for command in commands if command.kind == "TRACE")
        most = max(most, len(unanswered))
        send(connection, commands)

    def counting_receive(connection, timeout):
        receive(connection, timeout)
        unanswered.difference_update(line.text("Id") for line in connection.unread if line.kind == "TRC")

    monkeypatch.setattr(Connection, "send", counting_send)
    monkeypatch.setattr(Connection, "receive", counting_receive)
    with server_of(closet(), read_limit=probe.READ_LIMIT) as server:
        survey_server(server)
    shortest = len("TRACE {Id 0} {From 0.00,0.00,0.00} {To 0.00,0.00,0.00}\r\n")
    assert 10 < most <= 2 * probe.READ_LIMIT / shortest


def test_a_lost_or_garbled_answer_is_asked_for_again(monkeypatch):
    _, sound = traced(closet())
    answer, faults = traces.answer_trace, {"20": [], "200": [Message("TRC", {"Id": "200", "Result": "True"})]}
    monkeypatch.setattr(probe, "ASK_AGAIN_AFTER", 0.05)
    monkeypatch.setattr(
        traces,
        "answer_trace",
        lambda game, asked, default_start: faults.pop(asked.text("Id"), answer(game, asked, default_start)),
    )
    assert traced(closet(), fresh=True) == (True, sound)
    assert not faults


def test_a_server_that_answers_no_trace_is_given_up(monkeypatch):
    monkeypatch.setattr(traces, "answer_trace", lambda *_, **__: [])
    with server_of(closet()) as server, contextlib.closing(probe.Probe(server)) as asking:
        monkeypatch.setattr(asking, "_patience", 0.1)
        with pytest.raises(UnreachableError, match=r"answered no TRACE in 0\.1 s"):
            list(asking.trace([probe.Segment((1.0, 1.0, 1.0), (2.0, 2.0, 2.0))]))
