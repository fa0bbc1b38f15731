"""From where a body's centre can walk to where the walls are."""

import numpy as np
import shapely
from scipy.spatial import Voronoi
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from bridge.maps import shapes
from bridge.maps.flatten import THIN_WALL

GROWTH = 50.0  # a navmesh keeps more than a body's radius from the walls
SAMPLE_STEP = 20.0
LEAST_DETOUR = 4 * GROWTH  # a notch or pillar with less rim than this is too small to be a wall
WALL_TOLERANCE = 3.0


def grow_to_walls(mesh: Polygon) -> Polygon:
    grown = mesh.buffer(GROWTH, join_style="mitre", mitre_limit=1.5)
    space = shapes.largest_piece(grown.difference(_partitions(mesh, grown))).simplify(WALL_TOLERANCE)
    return shapes.largest_piece(shapely.set_precision(space, 1))


def _partitions(mesh: Polygon, grown: BaseGeometry) -> BaseGeometry:
    """Thin walls down the middle of the gaps that growing would close, so that it joins no two rooms."""
    walls = []
    for rim in shapely.get_rings(mesh):
        if rim.length <= 2 * LEAST_DETOUR:
            continue
        along = np.arange(0, rim.length, SAMPLE_STEP)
        samples = shapely.get_coordinates(shapely.line_interpolate_point(rim, along))
        # Far corners give every ridge between two samples an end.
        frame = shapely.get_coordinates(rim.envelope.buffer(10 * GROWTH).envelope)[:-1]
        diagram = Voronoi(np.concatenate([samples, frame]))
        between_samples = (diagram.ridge_points < len(samples)).all(axis=1)
        apart = np.ptp(along[diagram.ridge_points[between_samples]], axis=1)
        far_around = np.minimum(apart, rim.length - apart) > LEAST_DETOUR
        ends = np.array(diagram.ridge_vertices)[between_samples][far_around]
        ridges = np.asarray(shapely.linestrings(diagram.vertices[ends]))
        shapely.prepare([mesh, grown])
        own_side = shapely.intersects(Polygon(rim), ridges) != rim.equals(mesh.exterior)
        walls.extend(ridges[own_side & shapely.intersects(grown, ridges) & shapely.disjoint(mesh, ridges)])
    middles = shapely.line_merge(shapely.MultiLineString(walls)).simplify(WALL_TOLERANCE)
    return middles.buffer(THIN_WALL / 2, cap_style="square", join_style="bevel")
