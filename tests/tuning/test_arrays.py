"""The quick ways to bin, rank and sum arrays agree with the plain ones."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesdb.terms.axes import bins_of
from bayesdb.terms.sample import RowWeights, Sample, ranks_of
from bayesdb.tuning.agreement import Agreement
from bayesdb.tuning.packing import pack, unpack

NUMBERS = st.one_of(st.integers(-9, 9), st.sampled_from([np.nan, 0.5, -0.0, 1e18, 1e100]))


@given(st.lists(NUMBERS, max_size=30), st.sampled_from([0, 0.1, 2**53]))
def test_ranks(numbers, shift):
    numbers = np.array(numbers, float) + shift
    for found, plain in zip(
        ranks_of(numbers), np.unique(numbers, return_inverse=True), strict=True
    ):
        np.testing.assert_array_equal(found, plain)


@pytest.mark.parametrize(("rows", "cuts"), [(50, 0), (50, 3), (5000, 127)])
def test_bins(rows, cuts):
    numbers = np.random.default_rng(0).integers(-2, cuts + 2, rows).astype(float)
    numbers[::7], edges = np.nan, list(map(float, range(cuts)))
    plain = np.where(np.isnan(numbers), 200, np.searchsorted(edges, numbers, "right"))
    np.testing.assert_array_equal(bins_of(numbers, edges, 200), plain)


@pytest.mark.parametrize("scale", [1e-5, 1, -1e9])
def test_packed_pairs_add_up(scale):
    first, second = np.random.default_rng(0).random((2, 40_000)) * [[scale], [abs(scale)]]
    packed, unit = pack(first, second)
    sums = np.array(unpack(packed.cumsum()))[:, -1] * unit
    np.testing.assert_allclose(sums, [first.sum(), second.sum()], rtol=1e-5)


def test_the_gain_of_a_term_is_that_of_a_newton_step_in_each_cell():
    rng, ones = np.random.default_rng(0), np.ones(3000)
    telling, noise = rng.integers(6, size=(2, 3000))
    classes = (rng.random(3000) < 0.2 + telling / 10).astype(int)
    sample = Sample(classes, np.bincount(classes), RowWeights(ones, ones, ones, ones), True, {}, {})
    chance = rng.uniform(0.4, 0.5, 3000)
    errors, terms = classes - chance, [telling, noise, np.arange(3000) * 20, noise]
    gains = list(Agreement(sample, np.array([1 - chance, chance])).of(terms))
    for cells, gain in zip(terms, gains, strict=True):
        excess = np.bincount(cells, errors) ** 2 - np.bincount(cells, errors**2)
        plain = excess @ (1 / (np.bincount(cells, chance * (1 - chance)) + 2))
        assert gain.size == pytest.approx(plain, abs=1e-3)
    assert [gain.is_clear for gain in gains] == [True, False, False, False]
