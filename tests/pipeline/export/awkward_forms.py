"""Random forms of every kind, with awkward names, and rows on their cuts under every type."""

import itertools
import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa

from scmlearn.data.preprocessing import CategoricalFeature, NumericFeature, Preprocessing
from scmlearn.export import Deployed, export
from scmlearn.export.language import WIDENED_IN_A_SUM
from scmlearn.forms import BallRules, ClassTallies, RiskCard, Rules, TiedSum, Tree, WeightedSum
from scmlearn.forms.balls import Nearness
from scmlearn.forms.conditions import Condition, exactly
from scmlearn.forms.risk_card import RiskCurve
from scmlearn.forms.tally import Item
from scmlearn.forms.tree import Leaf, Question
from scmlearn.forms.weighted_sum import Summand
from scmsweep.models.export import MISSING_WORDS, input_of
from scmsweep.reading import Schema, as_raw_rows, read_batches

X, Z, WORD, GRADE, FLAG = 'x "1" `%s`', "total", "w'\\\né", "select", "מדד ?"
CLASSES = ['it\'s "a" \\', "=B1", "3"]
CUTS = [-0.1, 0.3, 0.1 + 0.2, math.nextafter(0.7, 0), 0.12345678, 2.0, 1.7e15 + 0.25, 3e-12]
CATEGORIES = {
    WORD: ["", "a", "A", "á", "b'\"\\", "two words"],
    GRADE: ["", "2", "20", "-1"],
    FLAG: ["", "True", "False"],
}
SCHEMA = Schema(
    label="y",
    features={X: "numeric", Z: "numeric", **dict.fromkeys(CATEGORIES, "categorical")},
    headers={Z: f" {Z}"},
    spellings={WORD: {"two words": ("two\N{NO-BREAK SPACE}words", "two \twords"), "": ("NA",)}},
    missing_by_column={X: ("-99.9",)},
    missing_ranges={Z: (990, 999)},
    edition=3,
)
INPUTS = [input_of(SCHEMA, name) for name in SCHEMA.features]
SCALES = [NumericFeature(name=name, low=-0.1, span=0.7, fill=0.1 + 0.2) for name in (X, Z)]
STORAGES = ("doubles", "widened", "singles", "decimals", "integers")


def conditions(rng):
    while True:
        test = str(rng.choice([">", "<=", ">", "<=", "missing", "present", "in", "not in", "in"]))
        if "in" in test.split():
            column = str(rng.choice(list(CATEGORIES)))
            listed = rng.choice(CATEGORIES[column], rng.integers(1, 3), replace=False).tolist()
            yield Condition(column=column, test=test, categories=listed)
        else:
            column, cut, if_missing = rng.choice([X, Z]), rng.choice(CUTS), rng.random() < 0.5
            yield Condition(column=column, test=test, cut=cut, if_missing=if_missing)


@cache
def forms(seed):
    """One of each kind, with the number of its classes."""
    rng = np.random.default_rng(seed)
    supply = conditions(rng)

    def some(most):
        return list(itertools.islice(supply, rng.integers(1, most + 1)))

    def items(classes):
        points = rng.integers(-3, 4, (12, classes)).tolist()
        codes = [exactly(X, [0.3, 0.0, 3.0][seed % 3]), exactly(Z, 2.0)]
        lines = [*codes, *(some(2) for _ in points[2:])]
        return [Item(conditions=c, points=p) for c, p in zip(lines, points, strict=True)]

    def tree(depth, classes):
        if depth <= 0:
            return Leaf(label=rng.integers(classes), counts=rng.integers(0, 9, classes).tolist())
        yes, no = (tree(depth - rng.integers(1, 3), classes) for _ in "yn")
        return Question(condition=next(supply), yes=yes, no=no)

    def balls(metric):
        each = [
            Nearness(row=i, center=(x, None, word), radius=1, closed=rng.random() < 0.5, inside=i)
            for i, (x, word) in enumerate([(0.1, ""), (0.6, "a")])
        ]
        words = CategoricalFeature(name=WORD, categories=CATEGORIES[WORD])
        scaling = Preprocessing(features=[*SCALES, words])
        return BallRules(balls=each, label=seed % 2, metric=metric, scaling=scaling)

    plain = [Summand(column=name, points=p, fill=0.1 + 0.2) for name, p in [(X, -1.1), (Z, 1.1)]]
    word = Summand(column=WORD, points=-0.11, category=CATEGORIES[WORD][seed % 6])
    flags = [Summand(column=FLAG, points=p, category="True") for p in (0.1, 0.2)]
    clipped = Summand(column=X, points=0.55, fill=5, lowest=-0.1, highest=[0.6, None][seed % 2])
    tied = TiedSum(
        summands=[*plain, word],
        scales=[*SCALES, None],
        threshold=0.11 * (seed % 3 - 1),
        tie_is_positive=seed % 2,
    )
    curve = RiskCurve(intercept=-1.5, slope=0.4)
    of_two = [
        Rules(conditions=some(3), label=seed % 2, scored_by=tied),
        Rules(conditions=(), label=seed % 2),
        Tree(root=tree(5, 2)),
        RiskCard(items=items(1), cutoff=0, cutoffs=[1], tiers=[-2, 0, 3], curve=curve),
        WeightedSum(summands=[*plain, word, clipped], threshold=0.11, allowance=5e-9 * (seed % 2)),
        WeightedSum(summands=flags, threshold=0.3),  # in decimals the sum is not over it
        tied,
        *map(balls, ["l2", "l1", "linf"]),
    ]
    of_three = [Tree(root=tree(4, 3)), ClassTallies(items=items(3), start=(0, 1, -1))]
    return [*((form, 2) for form in of_two), *((form, 3) for form in of_three)]


@cache
def stored(storage, digits=17):
    """Rows whose numbers have one type, and differ from the cuts in the last of so many digits."""
    steps = [max(math.ulp(cut), abs(cut) * 10.0 ** (1 - digits)) for cut in CUTS]
    beside = [cut + way * step for cut, step in zip(CUTS, steps, strict=True) for way in (-1, 1)]
    numbers = [*CUTS, *beside, 0, 0.1, 0.2, 0.6, 0.7, 0.8, 1, 1.3, 3, -99.9, 995]
    if digits < 17:
        numbers = [float(f"{number:.{digits}g}") for number in numbers]
    rng = np.random.default_rng(0)
    pairs = list(itertools.product([*numbers, None], [*numbers[::3], 0.3, 995, None]))
    words = [*CATEGORIES[WORD], *SCHEMA.spellings[WORD]["two words"], " a ", "NA", "new", None]
    grades = rng.choice(np.array([2, 20, 200, -1, None]), len(pairs))
    grade_type = {"decimals": pa.decimal128(9, 2), "integers": pa.int64(), "singles": pa.float32()}
    x, z = zip(*pairs, strict=True)
    return pa.table(
        {
            X: _typed(x, storage),
            SCHEMA.headers[Z]: _typed(z, storage),
            WORD: pa.array(rng.choice(np.array(words, object), len(pairs)), pa.string()),
            GRADE: pa.array(grades, pa.int16()).cast(grade_type.get(storage, pa.float64())),
            FLAG: pa.array(rng.choice(np.array([True, False, None]), len(pairs)), pa.bool_()),
        }
    )


def _typed(values, storage):
    if storage == "decimals":
        exact = [
            v if v is None else round(Decimal(repr(v)), 18) if abs(v) < 1e9 else Decimal(v)
            for v in values
        ]
        return pa.array(exact, pa.decimal128(36, 18))
    if storage == "integers":
        return pa.array([v if v is None else round(v) for v in values], pa.int64())
    doubles = pa.array(values, pa.float64())
    singles = doubles.cast(pa.float32(), safe=False)
    return {"doubles": doubles, "singles": singles, "widened": singles.cast(pa.float64())}[storage]


@cache
def as_read(storage, digits=17):
    """The stored rows as `predict` reads them."""
    frame = stored(storage, digits).to_pandas(types_mapper=pd.ArrowDtype)
    (batch,) = read_batches(frame, SCHEMA)
    return as_raw_rows(batch.features)


@dataclass(frozen=True)
class Check:
    text: str
    expected: np.ndarray

    def wrong_rows(self, found):
        if self.expected.dtype.kind == "U":
            return np.flatnonzero(np.array(found, str) != self.expected).tolist()
        # Languages round a half differently, which can move a score's eighth decimal.
        close = np.isclose(np.array(found, float), self.expected, rtol=1e-13, atol=1.1e-8)
        return np.flatnonzero(~close.reshape(len(found), -1).all(axis=1)).tolist()


def checks(seeds, storage, to, dialect=None, digits=17):
    """Each export and what it must give, less any that says it cannot take these rows."""
    rows, found = as_read(storage, digits), []
    excuse = {"widened": WIDENED_IN_A_SUM, "singles": "No column has a 32-bit type"}.get(storage)
    for form, classes in (each for seed in seeds for each in forms(seed)):
        model = Deployed(form, INPUTS, CLASSES[:classes], range(classes), MISSING_WORDS)
        expected = {"label": np.take(CLASSES, form.predict(rows)), "score": form.score(rows)}
        if isinstance(form, RiskCard):
            expected["tier"] = form.tiers_of(form.totals(rows))
            expected["probability"] = form.probability(rows)
        for what in (what for what, values in expected.items() if values is not None):
            written = export(model, to, what, dialect)
            if not (excuse and any(line.startswith(excuse) for line in written.assumptions)):
                found.append(Check(written.text, expected[what]))
    return found
