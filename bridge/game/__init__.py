"""The game's facts: its figures, its weapons and items, and how many of each a record holds."""
