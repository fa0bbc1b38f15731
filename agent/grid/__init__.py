"""Grid rules: the grid that a bot sees, and playing by the nearest rule."""
