"""Traces through scenes made of solid boxes."""

import math

import numpy as np

from bridge.survey.probe import Hit, MoverHit


def box(x, y, z=(0, 1000)):
    return tuple(zip(x, y, z, strict=True))


def tracer(boxes, movers=()):
    lows, highs = np.array([*boxes, *movers], float).transpose(1, 0, 2)

    def trace(rays):
        starts, ends = np.reshape(rays, (-1, 2, 1, 3)).transpose(1, 0, 2, 3)
        ways = ends - starts
        with np.errstate(divide="ignore", invalid="ignore"):
            near, far = np.sort([(lows - starts) / ways, (highs - starts) / ways], axis=0)
        entry, exit_ = near.max(axis=2), far.min(axis=2)
        assert not ((entry < 0) & (exit_ > 0)).any(), "a trace starts inside a solid"
        shares = np.where((entry >= 0) & (entry <= np.minimum(exit_, 1)), entry, math.inf)
        for ray, first in enumerate(shares.argmin(axis=1)):
            share, (start,), (way,) = shares[ray, first], starts[ray], ways[ray]
            normal = -np.sign(way) * (near[ray, first] == share)
            kind = Hit if first < len(boxes) else MoverHit
            yield ray, kind((start + way * share).tolist(), normal.tolist()) if share <= 1 else None

    return trace
