"""How much a record has room for. Larger maps are refused when they are read."""

MAX_PLAYERS = 8  # in the arena
MAX_SEEN_PLAYERS = 32  # a real server holds more
MAX_SEEN_ITEMS = 96
MAX_SEEN_PROJECTILES = 32
MAX_SOUNDS = 32
MAX_EVENTS = 128  # between two observations

MAX_MAP_NAME = 100
MAX_NODES = 2048
MAX_LINKS = 32768
MAX_ITEMS = 512
MAX_STARTS = 64
MAX_WALLS = 16384
MAX_COORDINATE = 262144.0  # the edge of the game's world
MAX_COLUMNS = 1 << 21  # of a map with height
MAX_HEIGHT = 30000.0  # above or below zero, on such a map
MAX_ROOMS = 1024
MAX_DEVICES = 64  # of each kind: lifts, doors, jump pads, teleporters and pools of lava
