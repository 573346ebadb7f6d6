"""Seeded properties: tables survive saving, and no content gives a traceback."""

import re

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scmsweep.errors import InputError
from scmsweep.reading import ReadOptions, read_batches, read_dataset
from scmsweep.text.escaping import for_terminal
from tests.pipeline.reading.forms import FORMS, text

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
NUMBERS = st.floats(-1e100, 1e100) | st.integers(-9999, 9999).map(lambda n: n / 1000)
WORDS = st.text('ab,;|\t" é', max_size=6).map(lambda inside: f"w{inside}w")
PIECES = [*"01,;\t \"\n\n.-e:%#{}'?$", "y", "NA", "inf", "1,234", "@data\n", "@attribute y "]


@seeded
@given(
    rows=st.lists(st.tuples(NUMBERS, WORDS), min_size=2, max_size=12),
    separator=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_saved_table_is_read_exactly_or_called_ambiguous(rows, separator, mark, encoding, read):
    cells = [[repr(x).replace(".", mark), word, str(i % 2)] for i, (x, word) in enumerate(rows)]
    content = text([["x", "word", "y"], *cells], separator).encode(encoding)
    try:
        dataset = read(content, keep="word")
    except InputError as error:
        assert "tells a decimal mark from a thousands mark" in str(error)
        dataset = read(content, keep="word", decimal=mark)
    np.testing.assert_array_equal(dataset.features["x"], [x for x, _ in rows])
    assert list(dataset.features["word"]) == [" ".join(word.split()) for _, word in rows]


def assert_refused_or_read_alike_twice(path, label):
    try:
        dataset = read_dataset(path, ReadOptions(label=label))
    except InputError as error:
        assert for_terminal(str(error)) == str(error)
    else:
        (batch,) = read_batches(path, dataset.schema, labelled=True)
        pd.testing.assert_frame_equal(batch.features, dataset.features)


@seeded
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=60), label=st.sampled_from(["y", "last"]))
def test_any_text_is_read_or_refused(pieces, label, save):
    assert_refused_or_read_alike_twice(save("".join(pieces)), label)


@seeded
@given(
    # These hold the time of their saving, so their bytes could not be replayed.
    form=st.sampled_from([f for f in FORMS if not re.search("xlsx|workbook|spss|sas", f)]),
    place=st.floats(0, 1),
    removed=st.integers(0, 40),
    inserted=st.binary(max_size=4) | st.sampled_from(PIECES).map(str.encode),
)
def test_damaged_file_is_read_or_refused(form, place, removed, inserted, save):
    content = FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form]
    at = int(place * len(content))
    damaged = content[:at] + inserted + content[at + removed :]
    assert_refused_or_read_alike_twice(save(damaged), "outcome")
