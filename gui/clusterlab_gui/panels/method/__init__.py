"""Choosing an algorithm and its settings."""
