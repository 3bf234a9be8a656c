"""Charts. Each draws what it is handed, and says where it was clicked."""
