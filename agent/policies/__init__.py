"""Python policies: what they are shown, and what they may answer."""
