"""Poker answers, in the form that players ask for them."""
