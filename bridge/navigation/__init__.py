"""What a bot knows of a map, and how it travels there."""
