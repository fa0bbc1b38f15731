"""The command line and what it shows."""

import bridge

if not hasattr(bridge, "refuse_hidden"):
    raise ImportError(f"{bridge.__file__} hides Smith's own package 'bridge'. Rename it to my_bridge.py.")
bridge.refuse_hidden("agent", "arena", "evolution")
