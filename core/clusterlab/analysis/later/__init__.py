"""A later file beside the clustered one: who moved, and whether the clusters still fit."""
