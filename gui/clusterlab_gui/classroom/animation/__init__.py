"""A run as an animated GIF, or as one picture a step for slides."""
