"""The loops of the Informative Vector Machine that run over all the rows."""
