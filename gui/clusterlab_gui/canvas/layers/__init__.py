"""Each layer draws one thing, and changes nothing."""
