"""Bots: what they perceive and remember, their rules and behaviours, and their files."""
