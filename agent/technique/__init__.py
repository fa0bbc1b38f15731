"""Technique: the numbers behind the actions, which a bot file can set and a search can evolve."""
