from typing import Annotated

import psutil
import pytest

from bridge.records import Array, Record, new, wipe


class Roomy(Record):
    flag: bool
    values: Annotated[Array[float], 1 << 21]


def test_capacity_that_is_never_written_costs_no_memory():
    before = psutil.Process().memory_info().rss
    records = [new(Roomy, flag=True) for _ in range(100)]
    for record in records:
        record.values[1 << 20] += 1
    assert all(record.flag and record.values[1 << 20] == 1 for record in records)
    assert psutil.Process().memory_info().rss - before < 20e6


def test_wiping_zeroes_all_but_the_large_arrays_and_no_neighbour():
    class Holder(Record):
        before: Annotated[Array[int], 3]
        roomy: Roomy
        after: float

    class Pair(Record):
        holders: Annotated[Array[Holder], 2]

    first, second = new(Pair).holders
    for holder in (first, second):
        holder.before, holder.after, holder.roomy.flag, holder.roomy.values[0] = 7, 7, True, 7
    wipe(first)
    assert (first.before.sum(), first.after, first.roomy.flag, first.roomy.values[0]) == (0, 0, False, 7)
    assert (second.before.sum(), second.after, second.roomy.flag) == (21, 7, True)


def test_a_field_that_numpy_would_hide_is_refused():
    class Trip(Record):
        item: int

    with pytest.raises(TypeError, match=r"Trip: .*\['item'\]"):
        new(Trip)
