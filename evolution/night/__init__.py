"""The method `night`: the arena breeds challengers to one bot, and a server tells them apart."""
