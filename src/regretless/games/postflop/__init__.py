"""No-limit hold'em from a given flop, turn or river."""
