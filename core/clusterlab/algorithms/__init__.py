"""What an algorithm is, and a folder for each family of them."""
