"""What each column is: its name, its role, and whether it is a feature."""
