"""Geometry: points, walls and floors."""
