"""Small's genetic algorithm."""
