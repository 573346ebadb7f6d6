"""The parameters and attributes that every estimator has, for its docstring."""

SHARED_PARAMETERS = """\
select : str, default="{select}"
    How the classifier is chosen: "certificate", "bound", "first-rise" or "balanced". A goal
    chooses by itself, whatever this is.
halves : int or None, default=None
    How many random halves of the rows each train a candidate, which the other half certifies.
    None is 8 under `select="certificate"` with no goal, and otherwise 0.
min_sensitivity : float or None, default=None
    A goal: find at least this share of the positive rows, with the fewest false alarms.
min_specificity : float or None, default=None
    A goal: clear at least this share of the negative rows, with the fewest misses.
false_negative_cost : float or None, default=None
    A goal: the lowest cost, where a missed positive costs this many false alarms.
delta : float, default=0.05
    The chance that the certificate is wrong.
scaling : {{"reference", "declared", "none", "train"}}, default="reference"
    Where numeric columns' ranges come from: reference rows, `ranges`, nowhere, or the training
    rows. With "train", only a half's classifier is certified.
ranges : mapping of str to (float, float), or None, default=None
    Columns' lowest and highest values, stated before any row is seen. `predict` warns of values
    outside them.
reference_rows : int or None, default=None
    How many rows are set aside to fit the scaling and the priors. None chooses a few, if needed.
columns_from_rows : bool, default=False
    Whether a column is in X because some row has it, as a k-mer is. Then only a half's classifier
    is certified, and only if X is a table whose names come from the features themselves.
random_state : int, RandomState or None, default=0
    The seed of every draw. With None or a RandomState, a seed is drawn."""

SHARED_ATTRIBUTES = """\
certificate_ : float or None
    A bound on the error on new data, which holds with probability 1 − delta. None if the error
    is not certified.
winner_ : dict
    The chosen classifier's row of the table: its parameters, errors and bounds.
classes_ : ndarray
    The labels, sorted. Of two, `classes_[1]` is the positive one.
compression_rows_ : ndarray of int
    The positions in X of the rows that the classifier is built from.
reference_rows_ : ndarray of int
    The positions in X of the reference rows.
equivalent_ : list of dict
    If X was packed as bits, the columns that could stand in for the classifier's own.
seed_ : int
    The seed in use. As `random_state`, it gives the same model again.
n_features_in_ : int
    The columns of X.
feature_names_in_ : ndarray of str
    Their names, if X was a table whose names are all text."""

POINTS_PARAMETERS = """\
v : int, default=20
    The most conditions.
joined : int, default=3
    The most conditions that one item may join, from 1 to 3.
increasing : list of str, default=()
    Numeric or ordered columns whose higher values may only count towards `classes_[1]`.
decreasing : list of str, default=()
    Numeric or ordered columns whose higher values may only count against `classes_[1]`.
include : list of str, default=()
    Columns that must appear.
monotone : bool, default=False
    Whether each such column's points must go one way, which training chooses.
least_share : float, default=0.0
    The least share of the training rows in a band, up to 0.5.
cuts : mapping of str to list of float, or None, default=None
    The only cuts allowed in a column. A value on a cut lies below it, unless the cuts are given
    as `{"at_least": [65, 80]}`.
codes : mapping of str to list of float, or None, default=None
    A column's numbers that are no measurements, as `[-8]` or `{-8: "not asked"}`.
ordered : mapping of str to list of str, or None, default=None
    A column's categories, from the lowest to the highest."""
