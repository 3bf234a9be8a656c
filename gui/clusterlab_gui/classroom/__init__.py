"""For teaching: lessons, Explain, Guess first, presentation mode and animations."""
