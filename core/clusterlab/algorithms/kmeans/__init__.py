"""k-means: its starts, Lloyd's iteration, and its arithmetic."""
