"""A table of points that a person writes or edits, as a short TOML file.

entries, card    what the file may say, and the form and the reading that this amounts to
reading          file ─▶ Card, with the place of each mistake
writing          model ─▶ Card ─▶ file
originals        the rows that had a part in making a card, and so cannot certify it
rows             a labelled table, as a card reads it
certifying       Card ─▶ model file, with no claims or with those that some rows prove
verifying        the same again, to compare
"""
