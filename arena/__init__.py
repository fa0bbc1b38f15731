"""A simulated UT2004 deathmatch, and the mock server that serves it over GameBots2004."""

import bridge

bridge.refuse_hidden("agent")
