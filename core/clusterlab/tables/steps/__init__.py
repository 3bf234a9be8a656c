"""Filters, formulas, one row for each ID, and rows without their size."""
