"""Bytes -> a grid of cells, or typed columns: a module for each family of file formats."""
