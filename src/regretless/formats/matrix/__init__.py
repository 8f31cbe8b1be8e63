"""A payoff matrix from a table, as people and spreadsheets save one. reading.py is the way in."""
