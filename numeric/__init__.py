"""The derived formulas as numbers."""
