"""Guided lessons, in a side panel that drives the window."""
