"""A finished run: its labels, their numbers, and labels for new rows."""
