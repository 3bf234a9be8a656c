"""Text -> values, gaps and kinds of column."""
