"""Lessons: their file, their checks, students' answers and grades. See docs/lessons.md."""

SUFFIX = ".toml"
