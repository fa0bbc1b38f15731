"""The browser page: watching matches and playing in them.

A tab talks to a `View` of its own over a WebSocket: commands in, messages out. Views know nothing of
the web, and the page in `static/` knows nothing of the game's rules.
"""
