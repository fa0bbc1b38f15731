"""What a round is: who plays it, and what comes of it."""
