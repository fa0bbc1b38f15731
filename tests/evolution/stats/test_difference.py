import pytest
from scipy import stats

from evolution.stats.difference import Difference


def test_the_interval_and_the_test_are_welchs():
    first, second = [3, 9, 4, 7, 8], [1, 2, 2, 6, 3, 2, 4]
    difference, theirs = Difference.of(first, second), stats.ttest_ind(first, second, equal_var=False)
    assert difference.interval == pytest.approx(tuple(theirs.confidence_interval()))
    confidence = 1 - theirs.pvalue / 2
    assert difference.is_positive(confidence - 1e-6)
    assert not difference.is_positive(confidence + 1e-6)


def test_samples_without_spread_differ_by_exactly_their_means():
    assert Difference.of([2, 2], [1, 1]).interval == (1, 1)
    assert not Difference.of([0, 0], [0, 0]).is_positive(0.8)
