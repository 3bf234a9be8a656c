"""What goes with what: association rules among the items of baskets."""
