"""Words for people: the console, escaping, and phrases that messages share."""
