"""Table -> the matrix that is clustered, and the way back to rows and units."""
