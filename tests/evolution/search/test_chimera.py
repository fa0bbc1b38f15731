from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evolution.search.chimera.algorithm import DONT_CARE, Chimera, ChimeraSettings, Gene, roulette_weights


def chimera(*, conditions=4, actions=4, population=10, seed=1, founders=(), **options):
    return Chimera(
        ChimeraSettings(**options),
        conditions=conditions,
        actions=actions,
        population=population,
        seed=seed,
        founders=founders,
    )


def marked(parent, length):
    """A rule set whose rules tell their parent and position, by actions that no random rule has."""
    return tuple(Gene((0, 0, 0, 0), 1000 * (parent + 1) + position) for position in range(length))


def parents_of(child):
    return {gene.action // 1000 - 1 for gene in child if gene.action >= 1000}


def children(parents, fitness, count=1000, mutation_rate=0.0, **options):
    search = chimera(population=count, mutation_rate=mutation_rate, **options)
    search.tell(parents, fitness)
    return search.ask()


def test_the_first_generation_is_random_rule_sets_of_four_rules():
    genomes = chimera(population=200).ask()
    genes = [gene for genome in genomes for gene in genome]
    assert {len(genome) for genome in genomes} == {4}
    assert len(set(genomes)) == 200
    assert {gene.action for gene in genes} == {0, 1, 2, 3}
    for condition in range(4):
        counts = Counter(gene.conditions[condition] for gene in genes)
        assert [counts[value] / len(genes) for value in (0, 1, 2)] == pytest.approx([1 / 3] * 3, abs=0.05)


def test_founders_take_the_first_places_and_leave_the_rest_as_they_were():
    founders = [marked(0, 2), marked(1, 7)]
    assert chimera(founders=founders).ask() == founders + chimera().ask()[2:]


def test_roulette_weights_are_fitness_less_the_lowest_plus_a_floor():
    assert roulette_weights([-10, 0, 90], floor=0.01) == pytest.approx([1, 11, 101])


@pytest.mark.parametrize(
    ("fitness", "shares"),
    [([-5, 5, 25], [0.3 / 40.9, 10.3 / 40.9, 30.3 / 40.9]), ([-7, -7, -7], [1 / 3] * 3)],
    ids=["by weight", "uniformly when equal"],
)
def test_parents_are_drawn_by_roulette(fitness, shares):
    brood = children([marked(parent, 3) for parent in range(3)], fitness, count=3000)
    counts = Counter(min(parents_of(child[:1])) for child in brood)
    assert [counts[parent] / 3000 for parent in range(3)] == pytest.approx(shares, abs=0.025)
    assert counts[0] > 0


def test_there_is_no_elitism():
    best = marked(0, 4)
    assert best not in children([best, marked(1, 4)], [100, 0], mutation_rate=1.0)


@pytest.mark.parametrize(
    ("pair", "length"),
    [({0, 1}, 21), ({2, 3}, 21), ({0, 3}, 22), ({1, 2}, 20), ({0, 4}, 24), ({3, 4}, 24)],
    ids=["both above", "both below", "mixed", "mixed, fitter longer", "above and at", "below and at"],
)
def test_a_child_is_as_long_as_its_longer_parent_give_or_take_one(pair, length):
    parents = [marked(parent, size) for parent, size in enumerate([18, 20, 19, 22, 24])]
    brood = children(parents, [9, 8, 2, 1, 5], count=400, selection_floor=100.0)
    assert {len(child) for child in brood if parents_of(child) == pair} == {length}


def test_equal_fitness_is_neither_above_nor_below_the_mean():
    assert {len(child) for child in children([marked(0, 4)] * 3, [0.1] * 3, count=20)} == {4}


@pytest.mark.parametrize(("length", "lengths"), [(1, {1, 2}), (32, {31, 32})])
def test_length_stays_between_1_and_32(length, lengths):
    brood = children([marked(0, length), marked(1, length)], [1, 0], count=100, selection_floor=100.0)
    assert {len(child) for child in brood} == lengths


def test_rule_i_comes_from_either_parent_that_has_one():
    short, long = marked(0, 12), marked(1, 15)
    brood = [child for child in children([short, long], [0, 0]) if parents_of(child) == {0, 1}]
    assert all(child[12:] == long[12:] for child in brood)
    for position in range(12):
        assert {child[position] for child in brood} == {short[position], long[position]}
        assert fmean(child[position] == short[position] for child in brood) == pytest.approx(0.5, abs=0.08)


def test_an_added_rule_is_random():
    brood = children([marked(0, 2), marked(1, 2)], [1, 0], count=100, selection_floor=0.0)
    assert {child[:2] for child in brood} == {marked(0, 2)}
    assert {child[2].action for child in brood} == {0, 1, 2, 3}
    assert len({child[2] for child in brood}) > 70


def test_one_rule_in_twenty_mutates():
    gene = Gene((0, 1, 2, 0), 3)
    brood = children([(gene,) * 20], [0], mutation_rate=ChimeraSettings().mutation_rate)
    assert fmean(other != gene for child in brood for other in child) == pytest.approx(0.05, abs=0.005)


def test_a_mutation_gives_one_condition_or_the_action_another_value():
    gene = Gene((0, 1, 2, 0), 3)
    before = (*gene.conditions, gene.action)
    changes = set()
    for (mutant,) in children([(gene,)], [0], mutation_rate=1.0):
        after = (*mutant.conditions, mutant.action)
        (change,) = [(place, value) for place, value in enumerate(after) if value != before[place]]
        changes.add(change)
    assert len(changes) == 4 * 2 + 3


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 9), st.integers(1, 9), st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=6))
def test_any_number_of_conditions_and_actions_works(conditions, actions, fitness):
    search = chimera(conditions=conditions, actions=actions, population=len(fitness), mutation_rate=0.5)
    for _ in range(3):
        genomes = search.ask()
        for gene in (gene for genome in genomes for gene in genome):
            assert len(gene.conditions) == conditions
            assert set(gene.conditions) <= {0, 1, 2}
            assert 0 <= gene.action < actions
        search.tell(genomes, fitness)


def test_it_climbs_a_fitness_function_from_outside():
    search = chimera(conditions=6, actions=7, population=30)
    means = []
    for _ in range(30):
        genomes = search.ask()
        fitness = [genome[0].conditions.count(DONT_CARE) for genome in genomes]
        search.tell(genomes, fitness)
        means.append(fmean(fitness))
    assert means[0] < 3 < 4.5 < means[-1]


def test_a_generation_depends_only_on_the_seed_and_what_was_told():
    first, second = chimera(), chimera()
    genomes = first.ask()
    for search in (first, second):
        search.tell(genomes, range(10))
    assert first.ask() == first.ask() == second.ask()
    second.tell(genomes, range(10))
    assert second.ask() != first.ask()
    assert chimera(seed=2).ask() != genomes


def test_tell_wants_one_fitness_for_each_rule_set():
    search = chimera()
    with pytest.raises(ValueError, match="2 fitness values for 10 rule sets"):
        search.tell(search.ask(), [1, 2])
