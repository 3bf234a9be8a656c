"""What the user has made: immutable state, edits and undo."""
