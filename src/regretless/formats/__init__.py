"""Files: our own archive, and the text formats that people exchange."""
