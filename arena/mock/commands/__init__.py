"""What the mock does with the commands that it gets."""
