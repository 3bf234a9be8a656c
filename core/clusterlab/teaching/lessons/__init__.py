"""Lessons: their file, their checks, students' answers and grades. See docs/teaching.md."""

SUFFIX = ".toml"
