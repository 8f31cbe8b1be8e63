"""What every engine shares: games, strategies, tables of views, random numbers and update rules."""
