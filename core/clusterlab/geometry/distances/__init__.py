"""Many distances at once: in vector lanes, or bounded by matrix products."""
