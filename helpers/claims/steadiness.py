"""How much the partition function of trained vectors varies with the discourse (footnote 3)."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import binomtest

from helpers.vectors.partition import log_partition


def steadiness(array: ArrayLike, discourses: ArrayLike) -> pd.Series:
    """Two measures of how nearly constant Z_c is. One long vector can sway the second alone.

    Returns
    -------
    Series
        ``within 10%``, the share of the discourses whose Z_c is that near the median, with an exact
        95% interval ``low`` to ``high``; and ``spread``, Z_c's standard deviation over its mean.
    """
    log_z = log_partition(array, discourses)
    relative = np.exp(log_z - np.median(log_z))
    near = binomtest(int(np.sum(abs(relative - 1) <= 0.1)), len(relative))
    low, high = near.proportion_ci()
    spread = relative.std() / relative.mean()
    return pd.Series({"within 10%": near.statistic, "low": low, "high": high, "spread": spread})
