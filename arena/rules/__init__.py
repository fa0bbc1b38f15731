"""The rules of a deathmatch: weapons, damage, pickups and spawning."""
