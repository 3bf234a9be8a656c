"""The geometry of the report's plots. Its templates turn that into SVG."""
