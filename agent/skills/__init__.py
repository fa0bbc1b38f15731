"""What actions and stock bots are made of: fighting, moving and fetching items."""
