"""The calls that `import clusterlab` offers."""
