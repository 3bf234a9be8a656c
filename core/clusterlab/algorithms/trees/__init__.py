"""The methods that merge clusters into a tree: the four linkages, and Genie."""
