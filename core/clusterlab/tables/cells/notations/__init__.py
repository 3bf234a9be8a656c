"""How numbers, dates and durations are written."""
