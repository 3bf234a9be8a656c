"""Each tool turns a gesture into an edit."""
