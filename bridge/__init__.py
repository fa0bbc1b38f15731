"""The world model, path following, and the ways into a real game."""
