"""Condensing a recording by clustering its grids, as Priesterjahn et al. (2005) propose."""

import warnings
from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.cluster import vq

from agent.grid.matching import FILTER_TAPS
from agent.recordings.file import GridShape, Recording
from bridge.errors import InputError

MOST_CELLS = 1 << 24  # of a longer recording, a sample is clustered: about 27,000 frames of 25 x 25
ITERATIONS = 10


def condensed(recording: Recording, shape: GridShape, count: int, seed: int) -> Recording:
    """`count` real frames: of each k-means cluster under the Gaussian distance, the nearest to its centre."""
    rng = np.random.default_rng(seed)
    sample = recording.take(np.sort(rng.permutation(len(recording))[: MOST_CELLS // shape.size**2]))
    grids = sample.rules(shape).grids
    different = np.array(list({grid.tobytes(): index for index, grid in enumerate(grids)}.values()), int)
    if len(different) < count:
        raise InputError(
            f"--condense {count}: the recording has only {len(different)} different grids of {shape}. "
            "Ask for fewer, or record for longer."
        )
    chosen = different[_representatives(_filtered(grids[different]), count, rng)]
    return replace(sample.take(np.sort(chosen)), condensed_for=shape)


def _filtered(grids: np.ndarray) -> np.ndarray:
    """Points whose squared Euclidean distance is the grids' Gaussian distance."""
    points = grids.astype(float)
    for axis in (1, 2):
        ndimage.convolve1d(points, FILTER_TAPS, axis=axis, output=points, mode="constant")
    return points.reshape(len(grids), -1)


def _representatives(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")
        # scipy's own k-means++ start takes minutes for a few hundred clusters.
        start = points[rng.choice(len(points), count, replace=False)]
        centres, _ = vq.kmeans2(points, start, ITERATIONS, minit="matrix")
    clusters, distances = vq.vq(points, centres)
    nearest_first = np.argsort(distances, kind="stable")
    _, firsts = np.unique(clusters[nearest_first], return_index=True)
    # The place of an empty cluster goes to the point that is worst served.
    spares = np.delete(nearest_first, firsts)[::-1]
    return np.concatenate([nearest_first[firsts], spares])[:count]
