"""One index of points, and the searches that run on it."""
