"""GameBots2004, the text protocol by which a UT2004 server lets programs play."""
