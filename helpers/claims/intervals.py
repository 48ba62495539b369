"""95% intervals for statistics of pairs of words, where pairs that share a word move together.

An interval says how the figure would vary with other words of the same kind, and other counts.
It holds the vectors fixed, so it leaves out the luck of training.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from helpers.errors import InputError

LEVEL = 0.95


class Estimate(NamedTuple):
    """A figure and its interval. What the data leave undefined is NaN."""

    value: float
    low: float
    high: float


class PairSums:
    """Sums of some columns over pairs that arrive in batches. ``n_words=0`` keeps no intervals."""

    def __init__(self, n_words: int, n_columns: int) -> None:
        self.total = np.zeros(n_columns)
        self.by_word = np.zeros((n_columns, n_words))
        self.squares, self.twice = np.zeros((2, n_columns, n_columns))

    def add(self, i: Any, j: Any, *columns: Any) -> None:
        """Take in the pairs (i, j). A pair may be one word twice."""
        table = np.array(np.broadcast_arrays(i, *columns)[1:], float)
        self.total += table.sum(axis=1)
        if n := self.by_word.shape[1]:
            self.squares += table @ table.T
            self.twice += (other := table * (i != j)) @ table.T
            for sums, first, second in zip(self.by_word, table, other, strict=True):
                sums += np.bincount(i, first, n) + np.bincount(j, second, n)

    def estimate(self, statistic: Callable[..., Any], inflation: float = 1) -> Estimate:
        """A function of the sums, with its interval.

        A pair's influence is its columns times the function's gradient. The variance adds the
        products of influences over all pairs that share a word, and is never put below that of
        independent pairs.
        """
        with np.errstate(all="ignore"):
            value = float(statistic(*self.total))
            steps = self.total[:, None] + 1e-30j * np.eye(len(self.total))
            gradient = statistic(*steps).imag / 1e-30  # a complex step loses no digits
            shared = np.sum((gradient @ self.by_word) ** 2) - gradient @ self.twice @ gradient
            variance = inflation * np.max([shared, gradient @ self.squares @ gradient, 0])
            words = np.count_nonzero(self.by_word.any(axis=0))
            reach = float(stdtrit(words - 1, (1 + LEVEL) / 2) * np.sqrt(variance))
        return Estimate(value, value - reach, value + reach)


class LineSums(PairSums):
    """A least-squares line of y on x. Points are taken from the first, so that no digits cancel."""

    def __init__(self, n_words: int) -> None:
        super().__init__(n_words, 6)
        self.origin = 0.0, 0.0

    def add_points(self, i: Any, j: Any, x: Any, y: Any) -> "LineSums":
        """Take in a point for each pair (i, j)."""
        if len(x) and not self.total[0]:
            self.origin = float(x[0]), float(y[0])
        x, y = x - self.origin[0], y - self.origin[1]
        self.add(i, j, 1, x, y, x * x, x * y, y * y)
        return self

    def fit(self, rounding: float = 1e-12, inflation: float = 1) -> dict[str, Estimate]:
        """``pearson``, ``slope`` and ``intercept``, if x varies by over ``rounding`` of itself."""

        def line(n: Any, x: Any, y: Any, xx: Any, xy: Any, yy: Any) -> list[Any]:
            x, y = x / n, y / n
            xx, xy, yy = xx / n - x * x, xy / n - x * y, yy / n - y * y
            x, y = x + self.origin[0], y + self.origin[1]
            xx = np.where(xx.real > (rounding * x.real) ** 2, xx, np.nan)
            yy = np.where(yy.real > (1e-12 * y.real) ** 2, yy, np.nan)
            # On Fisher's scale, the correlation's interval stays within ±1.
            return [np.arctanh(xy / np.sqrt(xx * yy) * (1 - 1e-13)), xy / xx, y - xy / xx * x]

        z, slope, intercept = (
            self.estimate(lambda *sums, k=k: line(*sums)[k], inflation) for k in range(3)
        )
        return {"pearson": Estimate(*np.tanh(z).tolist()), "slope": slope, "intercept": intercept}


def correlation(i: Any, j: Any, x: Any, y: Any) -> Estimate:
    """Pearson's correlation of x and y, which have a value for each pair of word ids (i, j)."""
    _check_lengths(i, j, x, y)
    return LineSums(_words(i, j)).add_points(*map(np.asarray, (i, j, x, y))).fit()["pearson"]


def estimate(statistic: Callable[..., Any], i: Any, j: Any, *columns: Any) -> Estimate:
    """A function of the columns' sums across the pairs of word ids (i, j)."""
    _check_lengths(i, j, *(column for column in columns if np.ndim(column)))
    sums = PairSums(_words(i, j), len(columns))
    sums.add(np.asarray(i), np.asarray(j), *columns)
    return sums.estimate(statistic)


def ratio(i: Any, j: Any, above: Any, below: Any) -> Estimate:
    """The sum of ``above`` over the sum of ``below``, across the pairs of word ids (i, j)."""
    return estimate(np.divide, i, j, above, below)


def share(i: Any, j: Any, flags: Any) -> Estimate:
    """The share of the pairs of word ids (i, j) that are flagged.

    The interval is never narrower than the exact one for independent pairs, which matters when
    few are flagged.

    Examples
    --------
    >>> import numpy as np
    >>> from helpers.claims.intervals import share
    >>> i, j = np.tril_indices(100, -1)
    >>> np.round(share(i, j, j < 10), 2).tolist()  # 945 pairs, but they rest on ten words
    [0.19, 0.08, 0.3]
    """
    _check_lengths(i, j, flags)
    value, low, high = ratio(i, j, flags, 1)
    flagged = np.count_nonzero(flags)
    others, tail = len(flags) - flagged, (1 - LEVEL) / 2
    exact_low = betaincinv(flagged, others + 1, tail) if flagged else 0
    exact_high = betaincinv(flagged + 1, others, 1 - tail) if others else 1
    ends = np.clip([np.minimum(low, exact_low), np.maximum(high, exact_high)], 0, 1)
    return Estimate(value, *ends.tolist())


def jackknife(value: Any, without_each: Any) -> NDArray[np.float64]:
    """A figure with its interval, from what it becomes as each part of the data is left out.

    Parameters
    ----------
    value
        The figure on all the data: a number, or an array of figures.
    without_each
        The same for each part left out in turn. The parts must be independent and about equal,
        such as ten groups of documents.

    Returns
    -------
    The value, the low end and the high end, along a new last axis. With one part the ends are NaN.

    Examples
    --------
    >>> import numpy as np
    >>> from helpers.claims.intervals import jackknife
    >>> x = np.arange(10.0)
    >>> jackknife(x.mean(), [np.delete(x, k).mean() for k in range(10)]).round(2).tolist()
    [4.5, 2.33, 6.67]
    """
    value, others = np.asarray(value, float), np.asarray(without_each, float)
    freedom = len(others) - 1
    reach = stdtrit(freedom, (1 + LEVEL) / 2) * np.sqrt(freedom * others.var(axis=0))
    return np.stack([value, value - reach, value + reach], axis=-1)


def _check_lengths(*columns: Any) -> None:
    shapes = [np.shape(column) for column in columns]
    if len(set(shapes)) > 1 or len(shapes[0]) != 1:
        raise InputError(f"Give one value for each pair (i, j). These have the shapes {shapes}.")


def _words(i: Any, j: Any) -> int:
    return int(max(np.max(i, initial=0), np.max(j, initial=0))) + 1
