"""k-medoids: the search for swaps on small and large tables, and its arithmetic."""
