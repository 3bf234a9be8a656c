"""Choosing the rows and columns, and how they are prepared."""
