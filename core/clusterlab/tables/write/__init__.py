"""A table -> a file or the clipboard."""
