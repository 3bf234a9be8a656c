"""For a class: a run's arithmetic written out, lessons and grading."""
