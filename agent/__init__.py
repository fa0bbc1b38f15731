"""Bots: what they perceive and remember, their rules and behaviours, and their files."""

import bridge  # noqa: F401 (it serves the module paths of earlier releases)
