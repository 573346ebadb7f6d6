"""What every stage uses: array types, checked records and plain wording."""
