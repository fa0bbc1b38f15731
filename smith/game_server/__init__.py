"""Running the user's own UT2004 as a GameBots server."""
