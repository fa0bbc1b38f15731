"""The search behind the preset `champion`."""
