"""One module for each format, each of which gives a `Table`, and the parts that they share."""
