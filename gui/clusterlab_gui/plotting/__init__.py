"""What the canvas and the charts share: axes, pixel mapping, markers and picture files."""
