"""What a two-valued table means for a run: whether it is packed, its learners and certificates."""

import hashlib
import math
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.data.bits import WORD, BitRows, Bits
from scmlearn.learners.wide import PACKED_LEARNERS
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.reading import (
    Data,
    Dataset,
    PackedDataset,
    Packing,
    other_strands,
    read_for_training,
)
from scmsweep.storage.old_formats.settings import OLD_PACKED_LEARNERS
from scmsweep.text.console import Console, duration
from scmsweep.text.phrases import listed_names, setting

PACKED_FROM = 101  # features, with the default learners
_SECONDS_BETWEEN_LINES = 5


def packing_for(config: Config, console: Console) -> Packing:
    """A table is packed unasked only if that costs the user none of the learners they named.

    Under `columns_from_rows` a held-out row can add a column, so the width must have no say.
    """
    data = config.data
    listed = data.features_in_rows if data.columns_from_rows is None else data.columns_from_rows
    any_width = listed and not data.old_edition
    if set(config.sweep.learners) <= set(_packed_learners(config)):
        features: float = 0
    elif _names_learners(config):
        features = math.inf
    else:
        features = 0 if any_width else PACKED_FROM
    return Packing(data.packed, features, _teller(console), any_layout=any_width and not features)


def _packed_learners(config: Config) -> list[str]:
    return list(OLD_PACKED_LEARNERS if config.data.old_edition else PACKED_LEARNERS)


def _names_learners(config: Config) -> bool:
    return "learners" in config.sweep.model_fields_set


def settled_by(dataset: Dataset, config: Config) -> tuple[Dataset, Config]:
    """The table, and the settings with what it decides: they then read it alike for ever."""
    chosen = config.sweep.learners
    takers = _packed_learners(config)
    able = [name for name in chosen if name in takers]
    packed = isinstance(dataset, PackedDataset)
    for_its_width = config.data.packed is None and _names_learners(config)
    if dataset.packable:
        config = config.with_data(packed=packed)
    if (
        config.data.columns_from_rows is None
        and config.data.features_in_rows
        and dataset.two_valued
    ):
        config = config.with_data(columns_from_rows=True)
    if config.data.columns_from_rows:
        schema = dataset.schema.model_copy(update={"columns_from_rows": True})
        dataset = replace(dataset, schema=schema)
    if not packed or len(able) == len(chosen):
        return dataset, config
    unable = ", ".join(name for name in chosen if name not in able)
    if not able or (for_its_width and config.data.columns_from_rows):
        raise InputError(
            f"{unable} cannot take a table that is packed as bits. Use --learners "
            f"{','.join(takers)}, or a table with fewer features."
        )
    notice = f"Left out, since they cannot take packed bits: {unable}."
    return replace(dataset, notices=(*dataset.notices, notice)), config.keeping(able)


def _teller(console: Console) -> Callable[[int], None]:
    """Say now and then how many features have been read."""
    started = last = time.monotonic()

    def tell(features: int) -> None:
        nonlocal last
        if (now := time.monotonic()) - last >= _SECONDS_BETWEEN_LINES:
            console.say(f"Reading: {features:,} features in {duration(now - started)}")
            last = now

    return tell


def read_test_bits(config: Config, test: Data, label: str) -> PackedDataset:
    options = config.data.model_copy(update={"label": label, "group": None, "positive": None})
    dataset = read_for_training(test, options, Packing(asked=True))
    assert isinstance(dataset, PackedDataset)
    return dataset


def bits_hash(rows: BitRows, labels: IntArray) -> str:
    """The fingerprint of packed rows."""
    names, digest = rows.columns, hashlib.sha256()
    for array in (names.starts, names.text, rows.words, np.array([rows.places, labels], "<i8")):
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def with_test_bits(rows: BitRows, test: BitRows, columns_from_rows: bool) -> BitRows:
    """The rows, then the test rows, whose columns are matched by name, on either strand."""
    theirs = _places(rows.columns.hashes, test.columns.hashes)
    if theirs.min() < 0 and (turned := other_strands(rows.columns)) is not None:
        theirs = np.where(theirs < 0, _places(turned.hashes[::-1], test.columns.hashes), theirs)
    absent = np.flatnonzero(theirs < 0)
    if len(absent) == rows.width or (len(absent) and not columns_from_rows):
        examples = listed_names([rows.columns[i] for i in absent[:3]])
        way_out = f" If it lists only those that it has, use {setting('columns_from_rows', True)}."
        raise InputError(
            f"the test table lacks {counted(len(absent), 'feature')} of the training table, such "
            f"as {examples}.{way_out if len(absent) < rows.width else ''}"
        )
    length = rows.words.shape[1]
    words = np.hstack([rows.words, test.words[theirs]])
    words[absent, length:] = 0
    return BitRows.of(rows.columns, words, np.append(rows.places, WORD * length + test.places))


def _places(wanted: Bits, hashes: Bits) -> IntArray:
    """Where each is among the hashes, or −1."""
    order = np.argsort(hashes)
    nearest = order[np.minimum(np.searchsorted(hashes, wanted, sorter=order), len(order) - 1)]
    return np.where(hashes[nearest] == wanted, nearest, -1)
