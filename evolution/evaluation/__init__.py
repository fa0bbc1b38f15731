"""Which rounds bots play, and how they are compared."""
