"""Views of a result: legend, table, profiles, checks and comparisons."""
