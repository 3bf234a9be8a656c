"""Text with separators, or with columns lined up by blanks."""
