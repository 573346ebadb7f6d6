"""Judge a model on new rows: `evaluation` with their labels, and `monitoring` without.

tables, outcomes, rivals   read a table into arrays
slicing                    divides the rows by a column
metrics, verdicts, slices  turn arrays into figures, and read no file
*_words                    say what was found, for the terminal and for the page
result                     hands it to a Python program
"""
