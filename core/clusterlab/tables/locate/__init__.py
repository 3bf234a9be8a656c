"""A grid -> the table in it, without titles, totals and notes."""
