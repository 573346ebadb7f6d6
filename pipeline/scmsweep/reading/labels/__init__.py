"""The label column, its classes, and labels that come in a file of their own."""
