"""Distances, and the bins that the cover kernels put them in."""

import numpy as np
import pytest

from scmlearn.data.distances import distances
from scmlearn.kernels.cover.binning import bin_by_radius, bin_by_rank, fill_bins
from scmlearn.kernels.cover.distances import METRICS, space_of, to_all_blocks
from tests.core.learners.cover import literal

every_metric = pytest.mark.parametrize("metric", METRICS)


def padded(rows):
    return rows + -rows % 32


@every_metric
@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("rows", [1, 2, 37, 600])
def test_compiled_and_numpy_distances_equal_the_literal_ones_to_the_bit(metric, rows, text):
    x = np.random.default_rng(rows).integers(0, 7, (rows, 40)) / 7
    categorical = text & (np.arange(40) % 9 == 0)
    expected = [literal.distance(x[0], row, categorical, metric) for row in x]
    compiled = np.empty((1, padded(rows)))
    to_all_blocks(space_of(x, categorical, metric), np.array([0]), compiled)
    assert compiled[0, :rows].tolist() == expected
    assert distances(x, x[0], categorical, metric).tolist() == expected


@every_metric
@pytest.mark.parametrize("largest", [1e-100, 0.3, 3**0.5, 1e40])
def test_values_on_a_cut_and_next_to_one_fall_on_the_right_side(metric, largest):
    scales = largest * np.array([1, 2, 7, 30]) / 30
    cuts = scales[:, None] * np.arange(1, 256) / 256
    near = cuts.ravel() * (1 + np.array([0, 2e-16, -2e-16, 3e-8, -3e-8, 1e-3])[:, None])
    # Each value has a block to itself, so that no neighbour sends it down the exact path.
    x = np.repeat([0, 1e50, *near.ravel()], 32)[:, None]
    away, bins = distances(x, x[0], np.array([False]), metric), np.empty((4, 1, len(x)), np.uint8)
    bin_by_radius(space_of(x, np.array([False]), metric), np.array([0]), scales, 256, bins)
    for scale, its_cuts, (found,) in zip(scales, cuts, bins, strict=True):
        expected = np.searchsorted(its_cuts, away)
        assert np.array_equal(found, expected)
        fill_bins(away, scale, 256, found)
        assert np.array_equal(found, expected)


def test_bins_by_rank_never_fall_as_distance_rises():
    x = np.sort(np.r_[0, np.random.default_rng(0).lognormal(0, 8, 3199)])[:, None]
    bins, space = np.empty((1, len(x)), np.uint8), space_of(x, np.array([False]), "l1")
    bin_by_rank(space, np.array([0]), np.array([1.0]), np.array([0.001]), 256, bins)
    assert np.all(np.diff(bins[0].astype(int)) >= 0)
    assert (bins[0, 0], bins[0, -1]) == (0, 255)
