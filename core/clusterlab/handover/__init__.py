"""A result put to use: labels for new rows, a report, and code that gives it again."""
