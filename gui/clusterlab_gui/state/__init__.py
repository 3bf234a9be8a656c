"""The document's life in the window: edits, background jobs, playback and what is shown."""
