"""Coup: its rules, its views, a rule-based opponent, and its words."""
