"""What a browser tab can show."""
