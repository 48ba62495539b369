"""Ask the paper's questions of a language model: of its Z_c, its walk and its laws (Chapter 17).

Measurements come as one frame. Its rows are keyed by model, measure, case and origin, and its
columns are a value and a 95% interval. For states, the interval leaves out a passage at a time.
"""

import os
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from helpers._io.files import DATA
from helpers.claims.frequency import beyond_frequency
from helpers.claims.intervals import jackknife
from helpers.claims.laws import regress
from helpers.errors import explained, word_list
from helpers.model.walk import walk
from helpers.text.cooccurrence import count_pairs
from helpers.text.corpus import Corpus
from helpers.text.counts import Floats
from helpers.theory.sinh import g
from helpers.vectors.hidden import LENGTH, PASSAGES, SETTLING, States, hidden_states
from helpers.vectors.hub import read_model
from helpers.vectors.partition import log_partition
from helpers.vectors.table import Vectors

Found = dict[tuple[str, str, str], Any]  # by measure, case and origin

KEYS, ENDS = ["model", "measure", "case", "origin"], ["value", "low", "high"]
VISITED, LONG, UNIT = "visited", "random, as long", "random, length 1"
PERCENTS = range(2, 99, 4)
LAGS = [2**power for power in range(8)]
NEAR, FAR = range(9, 17), range(33, 41)
WORDS = 3000  #: the laws are scored on this many of the commonest


def stored_run() -> pd.DataFrame:
    """What ``measure_models`` found for three small models on WikiText-2.

    Examples
    --------
    >>> from helpers.claims.language_models import stored_run
    >>> list(stored_run().index.unique("model"))
    ['distilgpt2', 'pythia-70m', 'SmolLM2-135M']
    """
    return pd.read_csv(DATA / "models" / "states.csv", index_col=KEYS)


def stored_quality() -> pd.DataFrame:
    """The scores that ``benchmarks.quality`` stored, by origin, test and set of vectors."""
    return pd.read_csv(DATA / "models" / "quality.csv", index_col=[1, 2, 0]).sort_index()


def measure_models(
    names: str | Iterable[str], every_word: Corpus, corpus: Corpus, seed: int = 0
) -> pd.DataFrame:
    """Run each model, and take every measurement. This needs PyTorch.

    Parameters
    ----------
    names
        A Hugging Face name or a folder, or a list of them. The list may be spelled out in a
        string, as ``papermill -p`` passes it.
    every_word, corpus
        One text, read at min count 1 for the models to read, and as usual for scoring the laws.
    """
    if isinstance(names, str):
        remedy = "Write [one, another]."
        with explained(f"Cannot read the list {names}", remedy, yaml.YAMLError):
            names = yaml.safe_load(names) if names.startswith("[") else [names]
    found = {}
    for name in word_list("model", names):
        place = os.path.expanduser(name.removeprefix("hf:"))  # Path would turn a hub name's slash
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*whole words")  # it states our own method
            vectors = read_model(place if Path(place).is_dir() else f"hf:{place}")
        label = name if Path(place).name in found else Path(place).name
        states = measure_states(hidden_states(place, every_word, seed), seed)
        found[label] = pd.concat([states, measure_laws(vectors, corpus, seed)]).sort_index()
    return pd.concat(found, names=KEYS[:1])


def walking_states(vectors: Vectors, step: float, seed: int = 0) -> States:
    """A control whose discourse does walk. For shuffled text, the discourses are shuffled."""
    path, _ = walk(vectors.array, step, LENGTH - SETTLING, PASSAGES, seed)
    shuffled = np.random.default_rng(seed).permutation(np.vstack(list(path)))
    return States(vectors.array, path, shuffled.reshape(path.shape))


def measure_states(states: States, seed: int = 0) -> pd.DataFrame:
    """How far log Z_c spreads, what Chapter 4's bound allows, and how fast the discourse moves."""
    return _frame(_concentration(states, seed) | _ring(states) | _movement(states))


def measure_laws(vectors: Vectors, corpus: Corpus, seed: int = 0) -> pd.DataFrame:
    """The correlations of Eqs. 24 and 25, and the score beyond frequency, on a held-out half.

    The half is ``corpus.top(WORDS).half(1, seed)``, real and shuffled, at windows 2 and 10. The
    vectors are scored as stored, centred and whitened. Words without a vector are left out.
    """
    real = corpus.top(WORDS).half(1, seed)
    texts = {"real": real, "shuffled": real.shuffled(seed)}
    chosen = vectors.select(real.words)
    forms = {"as stored": chosen, "centred": chosen.centred(), "whitened": chosen.whitened()}
    found: Found = {}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The vectors cover")
        for (name, text), window in product(texts.items(), (2, 10)):
            counts, case = count_pairs(text, window), f"{name}, q = {window}"
            for origin, form in forms.items():
                fits = regress(counts, form, intervals=True).filter(like="pearson").to_numpy()
                found["Eq. 24", case, origin], found["Eq. 25", case, origin] = fits[1:3]
                beyond = beyond_frequency(counts, form)
                found["beyond frequency", case, origin] = beyond.to_numpy()[:3]
    return _frame(found)


def flattened(log_z: Floats, states: Any) -> tuple[Floats, Floats]:
    """log Z_c at the origin that makes it flattest, and the shift to that origin.

    Subtracting μ from every word subtracts ⟨μ, c⟩ from log Z_c, so μ comes from a regression on
    the states, with a ridge of 1%. Each passage is judged by the μ of the others.
    """
    X, y = states - states.mean(axis=(0, 1), dtype=float), log_z - log_z.mean()
    rows = X.reshape(-1, X.shape[-1])
    gram, pull = rows.T @ rows, rows.T @ y.ravel()
    gram += 0.01 * np.diag(gram.diagonal())
    shifts = [np.linalg.solve(gram - x.T @ x, pull - x.T @ z) for x, z in zip(X, y, strict=True)]
    return y - np.einsum("ptd,pd->pt", X, shifts), np.mean(shifts, axis=0)


def _log_partitions(states: States, seed: int) -> dict[tuple[str, str], Floats]:
    """log Z_c, with a row for each passage, by kind of discourse and by origin."""
    rng = np.random.default_rng(seed)
    mean = states.matrix.mean(axis=0)
    centred = states.matrix - mean
    unit = rng.standard_normal((len(states.real), 40, len(mean)), np.float32)
    unit /= np.linalg.norm(unit, axis=-1, keepdims=True)
    long = unit * np.median(np.linalg.norm(states.real, axis=-1))
    gaussian = rng.standard_normal(centred.shape, np.float32) * centred.std()

    def log_z(matrix: Any, discourses: Any) -> Floats:
        return log_partition(matrix, np.vstack(discourses)).reshape(len(discourses), -1)

    discourses = {VISITED: states.real, LONG: long, UNIT: unit}
    found = {(case, "centred"): log_z(centred, c) for case, c in discourses.items()}
    flat, shift = flattened(found[VISITED, "centred"], states.real)
    for case, c in discourses.items():
        found[case, "as stored"] = found[case, "centred"] + c @ mean
        found[case, "fitted"] = flat if case == VISITED else found[case, "centred"] - c @ shift
        found[case, "Gaussian"] = log_z(gaussian, c[:, :: c.shape[1] // 40])
    return found


def _concentration(states: States, seed: int) -> Found:
    def near_median(log_z: Floats) -> Any:
        ratio = np.exp((log_z - np.median(log_z)).clip(max=9))
        return np.mean(abs(ratio - 1) <= 0.1)

    found: Found = {}
    for key, log_z in _log_partitions(states, seed).items():
        found["spread", *key] = np.exp(_by_passage(lambda z: np.log(z.std()), log_z))
        found["within 10%", *key] = _by_passage(near_median, log_z).clip(0, 1)
        for percent in PERCENTS:
            found[f"percentile {percent}", *key] = np.percentile(log_z - np.median(log_z), percent)
    return found


def _ring(states: States) -> Found:
    """Δ_η for the cube with the centred vectors' variance, and the middle 90% of the lengths."""
    d = states.matrix.shape[1]
    L = np.sqrt(3) * (states.matrix - states.matrix.mean(axis=0)).std(dtype=float)
    R, outer = np.percentile(np.linalg.norm(states.real.astype(float), axis=-1), [5, 95])
    bound = d * g(L * outer / np.sqrt(d)) - g(L * R)  # Δ_η itself may overflow
    sizes = {"d": d, "R": R, "η": outer - R, "LR": L * R, "log(1 + Δ_η)": bound}
    return {(name, VISITED, "centred"): float(size) for name, size in sizes.items()}


def _movement(states: States) -> Found:
    found: Found = {}
    for case, path in {"real": states.real, "shuffled": states.shuffled}.items():
        for origin, c in {"as stored": path, "centred": path - path.mean(axis=(0, 1))}.items():
            memory = _memory(c)
            for lag in LAGS:
                found[f"memory {lag}", case, origin] = _by_passage(np.mean, memory[:, lag])
            found["far", case, origin] = _by_passage(np.mean, memory[:, FAR])
            found["first", case, origin] = _by_passage(partial(_step, [0], [1]), memory)
            found["early", case, origin] = _by_passage(partial(_step, NEAR, FAR), memory)
    return found


def _memory(path: Any) -> Floats:
    """The mean cosine of two states, with a row for each passage and a column for each distance."""
    unit = path / np.linalg.norm(path, axis=-1, keepdims=True)
    cosines = unit @ unit.transpose(0, 2, 1)
    return np.array([cosines.diagonal(k, 1, 2).mean(axis=1) for k in range(LAGS[-1] + 1)]).T


def _step(near: Any, far: Any, memory: Floats) -> Any:
    """The step s of the walk, which keeps 1 - s²/2 a token, that falls so from near to far."""
    kept = np.clip(memory[:, far].mean() / memory[:, near].mean(), 0, 1)
    return np.sqrt(2 - 2 * kept ** (1 / (far[0] - near[0])))


def _by_passage(statistic: Callable[[Floats], Any], rows: Floats) -> Floats:
    without_each = [statistic(np.delete(rows, k, axis=0)) for k in range(len(rows))]
    return jackknife(statistic(rows), without_each)


def _frame(found: Found) -> pd.DataFrame:
    """A figure without an interval fills all three columns."""
    return pd.DataFrame(found, index=ENDS).T.rename_axis(KEYS[1:]).sort_index()
