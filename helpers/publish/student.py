"""What the setup cell of a portable notebook calls."""

import json
import re
from types import TracebackType
from typing import Any

from IPython import get_ipython

from helpers.errors import InputError

# A flag of the command: in brackets after its option's name, or alone, perhaps with a value.
IN_BRACKETS = re.compile(r"(the option \w+)? \(--([a-z-]+)\)")
ALONE = re.compile(r'(?<![\w-])--([a-z][a-z-]+)(?: (""|document|[\w-]*\d[\w-]*))?')
PARAMETERS = {"corpus": "source", "vectors": "vectors_file", "min-count": "min_count"}

chosen: dict[str, Any] = {}  # the notebook's parameters, as they stood when it began


def begin(**parameters: Any) -> None:
    """Note the parameters for the checks, and report bad input with no traceback from now on."""
    chosen.clear()
    chosen.update(parameters)
    if shell := get_ipython():
        shell.set_custom_exc((InputError,), _report)


def read(study: Any) -> None:
    """Read the text and the vectors now, so that a fault shows right below its parameter."""
    for parameter, part in ("source", "corpus"), ("vectors_file", "given"):
        try:
            getattr(study, part)
        except InputError as error:
            raise InputError(f"The parameter {parameter} cannot be read. {error}") from None
    corpus = study.corpus
    print(f"Read {study.name}: {corpus.n_tokens:,} tokens, and {len(corpus.words):,} words.")


def reworded(message: str) -> str:
    """A message that names the notebook's parameters in place of the command's flags."""
    message = IN_BRACKETS.sub(lambda flag: _parameter(flag[2]) if flag[1] else "", message)
    return ALONE.sub(lambda flag: _parameter(flag[1], flag[2]), message)


def _parameter(flag: str, value: str | None = None) -> str:
    if flag in PARAMETERS:
        return f"the parameter {PARAMETERS[flag]}" + (f" = {value}" if value else "")
    shown = "…" if value is None else json.dumps(value.strip('"'))
    return f'the parameter reading = {{"{flag.replace("-", "_")}": {shown}}}'


def _report(
    shell: Any,
    kind: type[InputError],
    error: InputError,
    trace: TracebackType,
    tb_offset: Any = None,
) -> None:
    short = InputError(reworded(str(error)))
    vars(short)["_render_traceback_"] = lambda: [f"InputError: {short}"]  # IPython's hook
    shell.showtraceback((InputError, short, trace))
