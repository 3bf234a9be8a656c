"""The .clusterlab file. docs/project-format.md describes it."""
