"""The frame around the panels: commands, menus, bars and notices."""
