"""The two papers' experiments, run again over several seeds, and their claims tested on unseen rounds."""
