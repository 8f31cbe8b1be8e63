"""The web app of `regretless serve`. Its state is all here, so the page in `page` may be closed at any time."""
