"""Tables of 0s and 1s with up to millions of features, read straight into bits."""
