"""Monte Carlo tree search, for games that are too large for any table."""
