"""Rounds and recordings in the Quake III engine. It is imported only when that game is asked for."""
