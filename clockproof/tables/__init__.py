"""Tables of reference values, and other programs measured against them."""
