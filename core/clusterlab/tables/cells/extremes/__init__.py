"""Codes for missing and slips in typing, told from true values."""
