import pytest

from bridge.gamebots.score_counter import Counts, ScoreCounter
from evolution.venues.server.scoring import performance_of


@pytest.fixture
def count(lines):
    def count(text):
        ledger = ScoreCounter("me")
        for line in lines(text):
            ledger.take(line)
        return ledger.counts()

    return count


def test_overkill_is_left_out_even_after_healing_between_batches(count):
    assert count("""
        SLF {Health 90}
        IPK {Type XPickups.HealthPack} {Amount 25}
        IPK {Type XPickups.MiniHealthPack} {Amount 5}
        DAM {Damage 70}
        DAM {Damage 70}
        DIE {Killer rival}
        SPW
        DAM {Damage 10}
    """) == Counts(deaths=1, lost=115, lost_to_others=115)


def test_neither_own_splash_nor_a_fall_is_credited_to_others(count):
    assert count("""
        DAM {Damage 20}
        DAM {Damage 30} {CausedByWorld True}
        DAM {Damage 90}
        HIT {Id me} {Damage 90}
        DIE {Killer me}
    """) == Counts(deaths=1, suicides=1, lost=100, lost_to_others=20)


def test_a_restart_kills_nobody(count):
    assert count("""
        GAMERESTART {Started True}
        DIE {Killer None}
        KIL {Id rival} {Killer None}
        GAMERESTART {Finished True}
        KIL {Id rival} {Killer rival}
    """) == Counts(others_deaths=1, others_suicides=1)


@pytest.mark.parametrize(
    ("victim", "hits", "dealt"),
    [
        ("Map.GBxBot1", [45, 45], 90 + 23),
        ("Map.GBxBot1", [45], 100),
        ("Map.GBxBot1", [], 100),
        ("Map.ObservedRemoteBot1", [70, 70], 70 + 35),
        ("Map.ObservedRemoteBot1", [200], 100),
        ("Map.ObservedRemoteBot1", [7, 7], 14),
    ],
)
def test_a_killing_blow_is_estimated_whether_or_not_it_was_reported(count, victim, hits, dealt):
    reported = "".join(f"HIT {{Id {victim}}} {{Damage {hit}}}\n" for hit in hits)
    assert count(f"{reported}KIL {{Id {victim}}} {{Killer me}}") == Counts(
        kills=1, others_deaths=1, dealt=dealt
    )


@pytest.mark.parametrize(
    "cause", ["Gameplay.Drowned", "Gameplay.Burned", "Gameplay.Corroded", "Engine.Crushed"]
)
def test_harm_that_the_server_does_not_mark_as_the_worlds_is_nobodys_credit(count, cause):
    assert count(f"""
        HIT {{Id rival}} {{Damage 30}} {{DamageType {cause}}}
        DAM {{Damage 200}} {{DamageType {cause}}} {{CausedByWorld False}}
        DIE {{Killer rival}} {{DamageType {cause}}}
    """) == Counts(deaths=1, suicides=1, map_deaths=1, lost=100)


def test_a_pit_costs_the_health_that_was_left_and_is_not_the_last_hitters_kill(count):
    counts = count("""
        DAM {Damage 30}
        DIE {Killer rival} {DamageType Engine.fell} {CausedByWorld True}
    """)
    assert counts == Counts(deaths=1, suicides=1, map_deaths=1, lost=100, lost_to_others=30)
    assert performance_of(Counts(kills=1), (), rival=counts).kills == 0


@pytest.mark.parametrize(
    "cause", ["{DamageType Engine.fell} {CausedByWorld True}", ""], ids=["seen", "unseen"]
)
def test_a_fall_some_time_after_our_hit_is_not_our_kill(count, cause):
    assert count(f"""
        HIT {{Id Map.RemoteBot1}} {{Damage 7}}
        BEG {{Time 1}}
        KIL {{Id Map.RemoteBot1}} {{Killer me}} {cause}
    """) == Counts(dealt=7, others_deaths=1, others_suicides=1, others_map_deaths=1)
