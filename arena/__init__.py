"""A simulated UT2004 deathmatch, and the mock server that serves it over GameBots2004."""

import bridge  # noqa: F401 (it serves the module paths of earlier releases)
