"""The commands as records, a table for each menu."""
