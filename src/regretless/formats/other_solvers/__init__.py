"""Postflop spots in the files of other solvers, as options of our own."""
