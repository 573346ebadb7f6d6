"""The Set Covering Machines: `scm2`, `scm1` and `stumps`."""
