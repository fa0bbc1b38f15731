"""What the engine's two map files have in common: tables of packed rows, after a list of where they lie."""

import struct
from collections.abc import Sequence

X, Y, Z = range(3)


class Lump:
    def __init__(self, row_format: str) -> None:
        self._row = struct.Struct(f"<{row_format}")
        self._rows: list[bytes] = []

    def __len__(self) -> int:
        return len(self._rows)

    def __bytes__(self) -> bytes:
        return b"".join(self._rows)

    def add(self, *values: object) -> int:
        """The new row's number."""
        self._rows.append(self._row.pack(*values))
        return len(self._rows) - 1

    def add_blank(self) -> int:
        self._rows.append(bytes(self._row.size))
        return len(self._rows) - 1

    def fill(self, number: int, *values: object) -> None:
        self._rows[number] = self._row.pack(*values)


def along(axis: int, sign: int = 1) -> tuple[int, ...]:
    return tuple(sign * (axis == other) for other in (X, Y, Z))


def packed(heading: bytes, lumps: Sequence[Lump | bytes]) -> bytes:
    directory, body = Lump("2i"), b""
    start = len(heading) + len(lumps) * struct.calcsize("<2i")
    for lump in map(bytes, lumps):
        directory.add(start + len(body), len(lump))
        body += lump + bytes(-len(lump) % 4)
    return heading + bytes(directory) + body
