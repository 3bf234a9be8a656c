"""Small controls that know nothing of clustering."""
