"""What the mock sends."""
