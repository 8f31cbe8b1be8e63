"""Postflop solutions, as players ask for them."""
