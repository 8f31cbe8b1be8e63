"""Hand histories. A reader turns text into a `Record`, and the referee turns that into a heads-up `Hand`."""
