"""Five-card draw: its rules, its views, a rule-based opponent, and its words."""
