"""The profile table in sentences and names."""
