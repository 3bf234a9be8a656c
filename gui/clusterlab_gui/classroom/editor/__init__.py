"""Writing a lesson, in a column beside the live window."""
