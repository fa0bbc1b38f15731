"""Playing in a team: what a member remembers of its mates and the flags, and what it can do about them."""
