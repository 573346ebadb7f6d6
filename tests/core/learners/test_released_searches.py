"""A released search must give the same candidates for ever, since `verify` runs it again.

If this fails, undo the change or make it a new version. Never edit a digest in
released_searches.json. To pin a new version, add the entry that its failure prints.
"""

import hashlib
import importlib
import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from scmlearn.basics.arrays import Words
from scmlearn.certificates.goals import Aim
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Part, Sample, Shape
from scmlearn.learners import LEARNERS
from scmlearn.learners.protocol import UnknownSearch
from scmlearn.learners.ranking import RISK_LEARNER, RISK_SEARCHES
from scmlearn.learners.wide import PACKED_LEARNERS
from scmlearn.packing import pack
from scmlearn.search.versions import search_for

PINNED = Path(__file__).with_name("released_searches.json")
# By name: the rows, the columns of noise and the classes. Searches take a part of the tall table's
# rows, and of the broad one's columns.
TABLES = {
    **{f"small {i}": (120 + 70 * i, i, 2) for i in range(6)},
    "tall": (5200, 0, 2),
    "broad": (150, 110, 2),
    "three classes": (300, 2, 3),
    "five classes": (700, 1, 5),
}
BIT_TABLES = {f"bits {i}": (90 + 60 * i, 400, 2) for i in range(5)} | {
    "many bits": (1500, 60, 2),
    "bits, three": (260, 90, 3),
}
INFORMED = {
    "monotone": True,
    "least_share": 0.05,
    "cuts": {"age": {"at_least": [40, 65, 80]}},
    "codes": {"visits": [0]},
    "ordered": {"ward": ["west", "east", "north", "icu"]},
}


def uniform(seed, *shape):
    """NumPy keeps the raw stream, and the tables use nothing else but exact arithmetic."""
    return (np.random.PCG64([seed, 99]).random_raw(shape) >> np.uint64(40)) / 2**24


def graded(signal, classes):
    cuts = np.sort(signal)[
        [len(signal) * (2 * i + 1) // (2 * classes + 1) for i in range(1, classes)]
    ]
    return np.searchsorted(cuts, signal)


def mixed_rows(rows, noise_columns, classes):
    a, b, c, d, ward, gaps, luck, more, *noise = uniform(rows, 8 + noise_columns, rows)
    ward = (ward * 6).astype(int) - 1
    signal = 2 * a + 4 * (b - 0.4) * (b - 0.4) + (c > 0.6) * (d < 0.5) + 0.7 * (ward % 3 == 1)
    signal += 0.4 * sum(noise[:3]) + 0.9 * (luck + more) + 0.5 * (gaps < 0.1)
    columns = {
        "age": np.floor(20 + 70 * a),
        "pressure": np.where(gaps < 0.1, np.nan, 90 + 80 * b),
        "dose": c * c * c / 100,
        "visits": np.floor(4 * d),
        "flag": (more > 0.85) * 1.0,
        "ward": Words(ward, ("east", "west", "north", "south", "icu")),
        **{f"noise{i}": values for i, values in enumerate(noise)},
    }
    return RawRows.from_columns(columns), graded(signal, classes)


def nearly_apart_rows():
    """The label turns on a cut that lies between two quantiles."""
    a, b = uniform(1, 2, 600)
    return RawRows.from_columns({"a": a, "b": b}), ((a > 0.66) & (b > 0.22)) * 1


def bit_rows(rows, columns, classes):
    draws = uniform(rows, columns + 1, rows)
    bits = draws[1:] < 0.3
    signal = np.array([3, 2.5, 2, 1.5, 1, 1]) @ bits[:6] + 2 * draws[0]
    return pack(bits.T), graded(signal, classes)


@cache
def sample_of(table):
    packed = table in BIT_TABLES
    if table == "nearly apart":
        raw, labels = nearly_apart_rows()
    else:
        raw, labels = bit_rows(*BIT_TABLES[table]) if packed else mixed_rows(*TABLES[table])
    m, classes, preprocessing = len(raw), int(labels.max()) + 1, Declarations().fit(raw)
    return Sample(
        raw=raw,
        labels=labels.astype(np.int16),
        ids=np.arange(m),
        part=np.full(m, Part.TRAIN, np.uint8),
        m=m,
        reference=raw,
        reference_labels=labels.astype(np.int16),
        preprocessing=preprocessing,
        shape=Shape(m, m, len(raw.names), len(preprocessing.coordinates()), classes),
        seed=m % 7,
        positive_inferred=False,
        confidence_nats=3.0,
    )


def cases(learner, aim):
    """Each table that it can take, with the settings to use."""
    packed = learner in PACKED_LEARNERS.values()
    for table, (_, _, classes) in (BIT_TABLES if packed else TABLES).items():
        if classes == 2 or (learner.traits.many_classes and aim is Aim.ERROR):
            thin = table == "tall" and learner.section == "grid"
            yield table, table, {"max_centers": 60} if thin else {}
    if learner.name == "points" and packed:
        yield "constrained", "bits 2", {"decreasing": "x1", "include": "x300"}
    elif learner.name == "points":
        yield (
            "directed",
            "small 3",
            {"decreasing": "visits", "increasing": "age", "include": "noise0"},
        )
        yield "informed", "small 3", INFORMED
    if aim is not Aim.ERROR and not packed:
        yield "nearly apart", "nearly apart", {}
    if learner.name in ("scm1", "scm2"):
        yield "other metrics", "small 1", {"metric": ("l1", "linf")}


def digest(proposals):
    said = [
        (p.classifier.model_dump(exclude_defaults=True), p.parameters, p.stake) for p in proposals
    ]
    return hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()[:12]


SEARCHES = {
    f"{prefix}{name} {version}": (learner, Aim.ERROR, version)
    for prefix, learners in (("", LEARNERS), ("packed ", PACKED_LEARNERS))
    for name, learner in learners.items()
    for version in range(1, learner.search_version + 1)
} | {
    f"{prefix}risk {version}": (learners[RISK_LEARNER], Aim.RISK, version)
    for prefix, learners in (("", LEARNERS), ("packed ", PACKED_LEARNERS))
    for version in range(1, len(RISK_SEARCHES) + 1)
}
SEARCHES["points 2 for a goal"] = (LEARNERS["points"], Aim.COST, 2)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_released_search_gives_its_pinned_candidates(search):
    learner, aim, version = SEARCHES[search]
    found = {}
    for case, table, settings in cases(learner, aim):
        propose = search_for(learner(learner.settings_type(**settings)), aim, version)
        found[case] = digest(propose(sample_of(table)))
    assert found == json.loads(PINNED.read_text()).get(search), json.dumps({search: found})


def test_no_released_search_is_dropped():
    assert set(json.loads(PINNED.read_text())) <= set(SEARCHES)


@pytest.mark.parametrize("version", [-1, 0, 99])
def test_a_search_that_is_lacking_is_named(version):
    trees = LEARNERS["tree"]
    with pytest.raises(UnknownSearch, match=f"version {version} of the search of tree"):
        trees(trees.settings_type()).search(version)


# Limits and margins of released searches that no table above is large or close enough to feel.
UNFELT = {
    "conditions.bins": {"MOST_BINS": 255},
    "conditions.subsample": {"RARE_SHARE": 0.25},
    "points.finishing": {"POINT_CHARGE": 0.03, "RIVALS": 6},
    "points.fitting": {"STRONGEST_RIDGE": 2, "PINNING_RIDGE": 1e9},
    "points.learner": {"FEW_ROWS": 500},
    "points.search": {"EXPANSIONS_PER_SIZE": 2, "PATIENCE": 4, "LEAST_GAIN": 0.05}
    | {"MOST_COLUMNS": 200, "MOST_JOINED_COLUMNS": 40, "MANY_CELLS": 60_000}
    | {"JOINING_SHARE": 0.02, "JOINING_MARGIN": 2},
    "points.table": {"MOST_POINTS": 10},
    "ranking.card": {"MOST_TIERS": 6},
    "ranking.screening": {"FEWEST_COLUMNS": 10},
    "ranking.search": {"NEARLY_APART": 0.03, "RIVAL_SHARE": 0.6, "MANY_ROWS": 100, "LEAD": 0.5},
    "ranking.joins": {"MOST_COLUMNS": 16, "MOST_JOINS": 3, "REPAID_NATS_SHARE": 0.95},
    "ranking.teaching": {"MOST_CATEGORIES": 255, "CATEGORIES_IN_ALL": 600, "JOINING_ROUNDS": 3},
    "scorecard.linear.search": {"MOST_COLUMNS": 100, "CONSTANT_RIDGE": 0.01},
    "scorecard.linear.terms": {"MOST_CATEGORIES": 100},
    "tree.prices": {"QUESTION_NATS": 3},
    "wide.screening": {"FEW": 40, "MOST_STRATA": 4, "TAKEN_IN_A_ROUND": 8, "ALLOWANCE_NATS": 2.5},
    "wide.tree": {"LEAST_SHARE": 2 / 3},
}


@pytest.mark.parametrize("module", UNFELT)
def test_constants_that_the_digests_miss_are_as_released(module):
    found = vars(importlib.import_module(f"scmlearn.learners.{module}"))
    assert {name: found[name] for name in UNFELT[module]} == UNFELT[module]
