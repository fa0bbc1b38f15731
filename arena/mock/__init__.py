"""The arena, served over GameBots2004 as the real server serves it (docs/architecture.md).

`server.MockServer` is the whole server without sockets or a clock; `network` adds those.
"""
