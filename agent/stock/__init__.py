"""The bots that are written in code."""
