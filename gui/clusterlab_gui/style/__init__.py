"""Colors, icons and the style sheet."""
