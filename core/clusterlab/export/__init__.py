"""A result put to use: labeled tables, a report, SQL, and code that gives it again."""
