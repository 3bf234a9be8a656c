"""Doing a lesson's tasks as a student could, to show that they can be done."""
