"""A draft: a table whose training part makes and tries cards, and whose other part certifies one.

Nothing of a held-out row reaches the user before that. The columns' kinds, the notices and the card
come from the training part alone, and the held-out rows lie in a file that only `certifying` opens.
"""
