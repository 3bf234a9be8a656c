"""A run's arithmetic, written out for a student: pseudocode, worked steps and questions."""
