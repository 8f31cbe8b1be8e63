"""A strategy as one file of Python or JavaScript. The two standalone files are those programs, without their table."""
