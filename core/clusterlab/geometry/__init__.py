"""Points with their distance, and what is worked out from that alone."""
