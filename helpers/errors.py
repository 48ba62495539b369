"""The one error that bad input raises, and the checks that raise it."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_WORD = 1_000  # bytes
MAX_DIMENSION = 10_000
MAX_WINDOW = 1_000_000


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the remedy."""


class UnknownWord(InputError, KeyError):
    """A word outside the vocabulary: an ``InputError`` that ``except KeyError`` also catches."""

    def __str__(self) -> str:
        return f"{self.args[0]!r} is not in the vocabulary: it is absent, or too rare."


@contextmanager
def explained(failure: str, remedy: str, *kinds: type[Exception]) -> Iterator[None]:
    """Turn these kinds of error, or else the system's, into what failed, why, and what to do."""
    caught = kinds or (OSError,)
    try:
        yield
    except InputError:
        raise
    except caught as error:
        cause = str(getattr(error, "strerror", None) or error).partition("\n")[0]
        raise InputError(f"{failure} ({cause}). {remedy}") from error


def whole(name: str, value: object, least: int = 1, most: int | None = None) -> int:
    """Return ``value`` as an int, if it is a whole number within the bounds."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    bounds = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    raise InputError(f"{name} must be a whole number {bounds}, not {value!r}.")


def reals(
    name: str,
    values: ArrayLike,
    least: float = -math.inf,
    most: float = math.inf,
    *,
    positive: bool = False,
    whole: bool = False,
) -> NDArray[np.float64]:
    """Return ``values`` as floats, if all are finite, within the bounds and as the flags ask."""
    culprit: object = values
    try:
        numbers = np.asarray(values)
        if numbers.dtype.kind in "iuf" or isinstance(values, int):
            numbers = numbers.astype(float)
            good = np.isfinite(numbers) & (least <= numbers) & (numbers <= most)
            good &= ((numbers > 0) | (not positive)) & ((numbers == numbers.round()) | (not whole))
            if good.all():
                return numbers
            culprit = numbers[~good][0].item()
    except (ValueError, OverflowError):
        pass
    bounds = [" above 0"] if positive else []
    if math.isfinite(least):
        bounds.append(f" of at least {least:g}")
    if math.isfinite(most):
        bounds.append(f" at most {most:g}")
    kind = "whole" if whole else "finite"
    raise InputError(f"{name} must be a {kind} number{' and'.join(bounds)}, not {culprit!r:.60}.")


def real(
    name: str,
    value: object,
    least: float = -math.inf,
    most: float = math.inf,
    *,
    positive: bool = False,
) -> float:
    """Like ``reals``, for a single number."""
    if not isinstance(value, Real) or isinstance(value, bool):
        raise InputError(f"{name} must be a number, not {value!r:.60}.")
    return float(reals(name, float(value), least, most, positive=positive))


def flag(name: str, value: object) -> bool:
    """Return ``value`` as a bool, if it is true or false and not a string or an array."""
    if isinstance(value, Integral | np.bool_):
        return bool(value)
    raise InputError(f"{name} must be True or False, not {value!r:.60}.")


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """Return ``value``, if it is among the choices."""
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def word_list(name: str, words: object) -> list[str]:
    """Return ``words`` as a list, if it holds strings and is not one string itself."""
    if isinstance(words, Iterable) and not isinstance(words, str):
        listed = list(words)
        if all(isinstance(word, str) for word in listed):
            return listed
    raise InputError(f"{name} must be a list of words, such as ['the'], not {words!r:.60}.")


def check_dense(what: str, numbers: int, remedy: str) -> None:
    """Refuse an array of more than 2 GB, at 8 bytes a number, before it is allocated."""
    if 8 * numbers > 2e9:
        raise InputError(f"{what} needs {8e-9 * numbers:,.1f} GB, over the limit of 2 GB. {remedy}")
