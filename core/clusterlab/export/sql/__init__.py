"""The nearest-center rule as a query, for each of several databases."""
