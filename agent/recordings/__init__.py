"""Recorded play, from which grid rules are drawn."""
