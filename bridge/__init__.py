"""The world model, path following, and the ways into a real game."""

from bridge import released
from bridge.support.packages import refuse_hidden as refuse_hidden

released.install()
