"""Search algorithms, experiments, the places where rounds run, and the run store."""
