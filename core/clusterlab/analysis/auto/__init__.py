"""Auto: picks a method and its settings from the data alone."""
