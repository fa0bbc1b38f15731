"""The longer jobs behind commands."""
