"""Smith rules: the conditions that they ask, the actions that they choose, and how one is matched."""
