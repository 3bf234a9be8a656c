"""What goes in and out of the window: opening, saving, exporting and recovery."""
