"""The browser page: watching matches and playing in them.

A tab talks to a `Show` of its own over a WebSocket: commands in, messages out. Shows know nothing of
the web, and the page in `static/` knows nothing of the game's rules.
"""
