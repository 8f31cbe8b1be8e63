"""Push/fold charts for a tournament table."""
