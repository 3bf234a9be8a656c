"""Where points stand in a flat view, and what a place in it means."""
