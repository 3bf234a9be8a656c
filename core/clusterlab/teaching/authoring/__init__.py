"""Writing lessons, and proving that their tasks can be done. See docs/writing-lessons.md."""
