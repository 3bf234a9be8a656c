"""Groups of any shape, sketched from the points, and the methods that reproduce them."""
