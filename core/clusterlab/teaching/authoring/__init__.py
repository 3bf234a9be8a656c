"""Writing lessons, and proving that their tasks can be done. See docs/lessons.md."""
