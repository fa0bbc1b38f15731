"""The grid and its distance in plain numpy and scipy: the oracle in tests, and the yardstick for speed."""

import numpy as np
from scipy import ndimage

from bridge.maps.model import Floor

_REACH = np.arange(-2, 3)
GAUSSIAN = np.exp(-(_REACH[:, None] ** 2 + _REACH**2) / 25)


def walls_of(floor: Floor) -> tuple[np.ndarray, np.ndarray]:
    rings = [np.array(ring) @ (1, 1j) for ring in (floor.outline, *floor.holes)]
    return np.concatenate(rings), np.concatenate([np.roll(ring, -1) for ring in rings])


def cast_rays(
    walls: tuple[np.ndarray, np.ndarray], position: complex, facing: complex, side: int, width: float
) -> np.ndarray:
    """A ray to every cell, against every wall."""
    steps = (np.arange(side) - side // 2) * width / side
    rays = (facing * (-steps[:, None] + 1j * steps))[..., None]
    start, end = walls[0] - position, walls[1] - position
    wall_straddles_ray = _cross(rays, start) * _cross(rays, end) <= 0
    ray_straddles_wall = _cross(end - start, -start) * _cross(end - start, rays - start) < 0
    return 1.0 - (wall_straddles_ray & ray_straddles_wall).any(axis=-1)


def plain_grid(floor: Floor, position: complex, facing: complex, side: int, width: float) -> np.ndarray:
    return cast_rays(walls_of(floor), position, facing, side, width)


def filtered(grid: np.ndarray) -> np.ndarray:
    return ndimage.convolve(grid.astype(float), GAUSSIAN, mode="constant")


def plain_distances(live: np.ndarray, rules: np.ndarray) -> np.ndarray:
    return ((np.array([filtered(rule) for rule in rules]) - filtered(live)) ** 2).sum(axis=(1, 2))


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a.real * b.imag - a.imag * b.real
