"""Mean-shift and its bandwidth."""
