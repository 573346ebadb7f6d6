"""From sweep files and flags to checked settings."""
