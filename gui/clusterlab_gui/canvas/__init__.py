"""The plot of the points."""
