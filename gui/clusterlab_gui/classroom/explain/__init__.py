"""The Explain tab: pseudocode, one point's arithmetic, and its marks on the canvas."""
