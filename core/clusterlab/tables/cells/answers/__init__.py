"""Answers in words: scales, boxes to tick, and several answers in one cell."""
