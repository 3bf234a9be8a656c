"""The silhouette, of one clustering or of several."""
