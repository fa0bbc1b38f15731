"""An experiment's settings, and where they come from."""
