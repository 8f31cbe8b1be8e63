"""Heads-up hold'em in vector form."""
