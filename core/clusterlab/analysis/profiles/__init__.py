"""What the clusters are, in the user's own columns and units."""
