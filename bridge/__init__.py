"""The world model, path following, and the ways into a real game."""

from bridge import released

released.install()
