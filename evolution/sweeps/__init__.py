"""Sweeps: one experiment under several settings, each over several seeds."""
