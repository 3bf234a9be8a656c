"""What calamine does not tell of a sheet: number formats, hidden rows, and where its cells are."""
