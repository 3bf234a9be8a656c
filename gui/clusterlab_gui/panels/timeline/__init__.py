"""Moving through the steps of a run."""
