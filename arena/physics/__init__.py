"""How bodies and shots move through a map."""
