"""What passes between a player and the arena: perception, events and orders."""
