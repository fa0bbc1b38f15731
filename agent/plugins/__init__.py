"""Conditions, actions and fitness functions from a user's file."""
