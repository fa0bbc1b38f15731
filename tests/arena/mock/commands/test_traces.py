import pytest

from bridge.maps.model import Map


def test_a_fast_trace_says_true_when_blocked_and_ignores_players(table):
    ada = table.bot(x=500, y=800)
    table.bot(x=700, y=800)
    lines = ada.ask("FTRACE {Id a} {To 800,800,44}", "FTRACE {Id b} {To 1500,800,44}", "FTRACE {Id c}")
    assert [(line.text("Id"), line.flag("Result")) for line in lines.of("FTR")] == [("a", False), ("b", True)]
    assert lines.of("FTR")[0].vector("From") == (500, 800, 44)


@pytest.mark.parametrize(
    ("rest", "hit", "location", "normal"),
    [
        ("{To 1500,800,44}", "DM-Hall.LevelInfo0", (900, 800, 44), (-1, 0, 0)),
        ("{To 1500,800,44} {TraceActors True}", "DM-Hall.ObservedRemoteBot0", (675, 800, 44), (-1, 0, 0)),
        ("{To 880,800,444} {TraceActors True}", "None", (0, 0, 0), (0, 0, 0)),
        ("{To 500,800,-1000}", "DM-Hall.LevelInfo0", (500, 800, 0), (0, 0, 1)),
        ("{To 500,99999999999,44}", "DM-Hall.LevelInfo0", (500, 1200, 44), (0, -1, 0)),
    ],
)
def test_a_trace_names_what_it_hits_and_where(table, rest, hit, location, normal):
    table.bot(x=700, y=800)
    answer = table.control().ask(f"TRACE {{Id t}} {{From 500,800,44}} {rest}").one("TRC")
    assert " ".join(answer.fields) == "Id From To Result HitId HitLocation HitNormal"
    assert (answer.text("HitId"), answer.flag("Result")) == (hit, hit != "None")
    assert (answer.vector("HitLocation"), answer.vector("HitNormal")) == (location, normal)


def test_a_control_connection_must_say_where_a_trace_starts(table):
    assert table.control().ask("TRACE {To 1,1,1}", "FTRACE {To 1,1,1}").events == []


def test_rays_turn_with_the_bot_and_are_cast_only_with_auto_trace(table):
    ada = table.bot(x=500, y=1000, yaw=16384)
    ada.ask("ADDRAY {Id Default}", "ADDRAY {Id right} {Direction 0,1,0} {Length 600} {FastTrace True}")
    assert "ATR" not in ada.batch().kinds
    ada.ask("CONF {AutoTrace True}", "REMOVERAY {Id 45toLeft}", "REMOVERAY {Id 45toRight}")
    batch = ada.batch()
    ahead, right = batch.of("ATR")
    assert batch.kinds[-3:] == ["ATR", "ATR", "END"]
    assert (ahead.flag("Result"), ahead.vector("HitLocation")) == (True, (500, 1200, 44))
    assert (right.flag("Result"), right.vector("To")) == (True, (-100, 1000, 44))
    assert right.vector("HitLocation") == ahead.vector("HitLocation"), "a fast ray's is stale"
    ada.ask("REMOVERAY {Id All}")
    assert "ATR" not in ada.batch().kinds


def test_auto_trace_in_init_brings_the_stock_rays(table):
    rays = table.bot(init="{AutoTrace True}").batch().values("ATR", "Id")
    assert rays == ["StraightAhead", "45toLeft", "45toRight"]


@pytest.mark.parametrize(
    ("place", "reachable"), [("1500,600,44", True), ("1500,690,44", False), ("600,690,500", False)]
)
def test_reach_needs_room_for_the_whole_body(table, place, reachable):
    answer = table.bot(x=500, y=690).ask(f"CHECKREACH {{Id r}} {{Location {place}}}").one("RCH")
    assert (list(answer.fields), answer.flag("Reachable")) == (["Id", "Reachable", "From"], reachable)


def test_reach_for_a_target_says_where_it_is_and_an_unknown_one_gets_no_answer(table):
    ada = table.bot()
    answer = ada.ask("CHECKREACH {Target DM-Hall.PathNode1}", "CHECKREACH {Target DM-Hall.Nowhere}").one(
        "RCH"
    )
    assert answer.vector("To") == (1000, 400, 44)


def test_a_path_follows_the_links_and_failure_is_an_empty_list(table):
    ada = table.bot(x=250, y=1000)
    path = ada.ask("GETPATH {Id p} {Target DM-Hall.InventorySpot1}")
    names = [point.partition(".")[2] for point in path.values("IPTH", "RouteId")]
    assert names == ["InventorySpot2", "InventorySpot0", "PathNode1", "InventorySpot1"]
    assert path.one("SPTH").text("MessageId") == "p"
    assert ada.ask("GETPATH {Id q} {Location 1000,800,44}").events == ["SPTH", "EPTH"]


def test_a_path_stops_after_sixteen_points(new_table, hall):
    nodes = [(100 + 80 * step, 200, 44) for step in range(20)]
    chain = {"nodes": nodes, "links": [(step, step + 1) for step in range(19)], "items": []}
    ada = new_table(Map.model_validate(hall.model_dump() | chain)).bot(x=100)
    path = ada.ask("GETPATH {Location 1620,200,44}").of("IPTH")
    assert [point.vector("Location") for point in path] == nodes[:16]
