"""The HTML report: its facts and its plots."""
