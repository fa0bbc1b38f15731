import pytest

from bridge.gamebots.score_counter import Counts, ScoreCounter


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
