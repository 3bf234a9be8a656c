"""A dialog for each kind of step."""
