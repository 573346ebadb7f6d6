"""Ordinary statistics of a fixed model on new rows. No certificate rests on them."""
