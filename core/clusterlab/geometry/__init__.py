"""Points with their distance: metrics, the k-d tree, neighbors and the silhouette."""
