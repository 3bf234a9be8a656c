"""What the canvas and the charts share: axes, a lens, markers and picture files."""
