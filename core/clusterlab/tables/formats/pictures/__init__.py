"""Photographs and other pictures, whose pixels are the rows."""
