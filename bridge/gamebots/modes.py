"""The modes as GameBots names them, and its numbers for a team that is neither red nor blue."""

from bridge.game.teams import Mode

GAME_TYPES = {Mode.DM: "BotDeathMatch", Mode.TDM: "BotTeamGame", Mode.CTF: "BotCTFGame"}
MODE_TITLES = {Mode.DM: "a deathmatch", Mode.TDM: "a team deathmatch", Mode.CTF: "capture the flag"}
BASE_KEYS = ("RedBaseLocation", "BlueBaseLocation")  # in NFO

SMALLER_TEAM = 2  # in INIT, as any number up to 254 is
NO_TEAM = 255  # but a bot that asks for this one joins red


def mode_of(game_type: str) -> Mode:
    """A mod's game is taken for a deathmatch."""
    return next((mode for mode, name in GAME_TYPES.items() if name.lower() == game_type.lower()), Mode.DM)
