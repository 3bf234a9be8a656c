"""File -> table of cells; what each column is; table and labels -> file."""
