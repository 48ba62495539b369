"""A notebook's parameters, given as Python values or as the strings that ``papermill -p`` passes."""

from typing import Any

import yaml

from helpers.errors import InputError, explained, flag, word_list


def as_flag(value: object) -> bool:
    """True or false, from a bool or from a string such as ``"false"``."""
    return flag("A switch such as full_size", _parsed(value))


def as_options(value: object) -> dict[str, Any]:
    """A dict, from one or from a string of JSON or YAML.

    Examples
    --------
    >>> from helpers.publish.parameters import as_options
    >>> as_options('{"tokenize": "whitespace"}')
    {'tokenize': 'whitespace'}
    """
    options = _parsed(value)
    if not isinstance(options, dict):
        raise InputError(f'Give options such as {{"tokenize": "whitespace"}}, not {value!r:.60}.')
    return options


def as_names(value: object) -> list[str]:
    """A list, from ``None``, one name, a list, or a string such as ``"[one, another]"``."""
    if isinstance(value, str):
        value = _parsed(value) if value.startswith("[") else [value]
    return word_list("A list of names", value or [])


def _parsed(value: object) -> object:
    with explained(f"Cannot read the parameter {value!r:.60}", "Write it as JSON.", yaml.YAMLError):
        return yaml.safe_load(value) if isinstance(value, str) else value
