"""What a line that could not be read may have been.

A link puts `GARBLED {Kind DAM}` in the place of such a line. It is Smith's own message, and no server's.
"""

import re

from bridge.gamebots.codec import Message, message

GARBLED = "GARBLED"
UNKNOWN = ""
COUNTED = frozenset({"DAM", "HIT", "DIE", "KIL", "IPK", "SPW", "GAMERESTART"})  # a score is made of these

_HEAD = re.compile(r"[A-Z_]{3,}(?= )")
_COUNTED_INSIDE = re.compile(rf"({'|'.join(sorted(COUNTED))}) \{{")  # as when a line end was lost


def stand_in(line: str) -> Message:
    if inside := _COUNTED_INSIDE.search(line):
        return message(GARBLED, Kind=inside[1])
    head = _HEAD.match(line)
    return message(GARBLED, Kind=head[0] if head else UNKNOWN)


def matters(garbled: Message) -> bool:
    """Other lines come again with the next batch, or are broken by no more than a brace in a name."""
    kind = garbled.fields.get("Kind", UNKNOWN)
    return kind == UNKNOWN or kind in COUNTED
