"""The way into the Quake III engine, with OpenArena's game and bots. Linux only."""
