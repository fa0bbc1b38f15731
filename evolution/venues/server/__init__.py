"""Playing on a GameBots2004 server, real or mock."""
