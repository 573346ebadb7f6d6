"""Kernels on columns of bits: words[column, word], of which a mask[word] picks the rows."""
