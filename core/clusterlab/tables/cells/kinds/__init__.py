"""What a column is: a measurement, a category, a name, or a survey's bookkeeping."""
