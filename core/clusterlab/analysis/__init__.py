"""What can be said of a result: scores, profiles, outliers, cautions and projections; and Auto."""
