"""Why a bound is true: the theorems, the priors and the one budget of δ."""
