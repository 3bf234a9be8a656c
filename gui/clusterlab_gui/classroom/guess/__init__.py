"""Guess first: the student predicts a step, and then sees it."""
