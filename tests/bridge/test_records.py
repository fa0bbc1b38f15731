from typing import Annotated

import psutil
import pytest

from bridge.records import Array, Record, new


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


def test_a_field_that_numpy_would_hide_is_refused():
    class Trip(Record):
        item: int

    with pytest.raises(TypeError, match=r"Trip: .*\['item'\]"):
        new(Trip)
