"""The functions that users call, and the one run loop behind them."""
