"""The Rules tab: what goes with what."""
