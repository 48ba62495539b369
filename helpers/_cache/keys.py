"""A hash of what goes into a call: values by content, and a user's own code by what it says."""

import copyreg
import dis
import functools
import hashlib
import inspect
import os
import sys
import types
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from helpers._cache.values import Codecs, is_plain_array
from helpers._cache.watching import state_of
from helpers.errors import InputError


def fingerprint(value: Any, codecs: Codecs) -> str:
    """A hash of a value's content. A file's name stands for its bytes too."""
    digest = hashlib.sha256()
    met: dict[int, tuple[int, Any]] = {}

    def add(value: Any) -> None:
        if is_plain_array(value):
            digest.update(f"{type(value)}{value.dtype}{value.shape}".encode())
            digest.update(np.ascontiguousarray(value).view(np.uint8).data)
        elif value is None or type(value) in (str, bytes, int, float, bool):
            named = isinstance(value, str) and "." in value and os.path.isfile(value)
            digest.update(ascii((value, named and state_of(value))).encode())
        elif type(value) is list:
            digest.update(b"[%d" % len(value))
            for item in value:
                add(item)
        elif type(value) in codecs and type(value) is not np.ndarray:
            add([type(value).__name__, codecs[type(value)][0](value)])
        elif id(value) in met:  # code may refer to itself
            add(["met", met[id(value)][0]])
        else:
            met[id(value)] = len(met), value  # held, so that its id is not used again
            add(_parts(value))

    add(value)
    return digest.hexdigest()[:32]


def _parts(value: Any) -> list[Any]:
    """The simpler values that tell one thing from another."""
    if isinstance(value, os.PathLike):
        return [os.fspath(value), state_of(value)]
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, types.CodeType):
        names = [value.co_names, value.co_varnames, value.co_argcount]
        return [value.co_code, value.co_exceptiontable, names, value.co_consts]
    if isinstance(value, types.ModuleType):
        if _installed(value.__name__):  # of ours, a chapter may set a constant
            ours = vars(value) if value.__name__.startswith("helpers.") else {}
            return [_version(value), [v for v in ours.values() if type(v) in (int, float)]]
        return [value.__name__, _members(value)]
    named = isinstance(value, type | types.FunctionType) and "<locals>" not in value.__qualname__
    if named and _installed(value.__module__):
        return [_version(sys.modules.get(value.__module__)), value.__qualname__]
    if isinstance(value, type):
        return [value.__qualname__, value.__bases__, _members(value)]
    if isinstance(value, types.FunctionType):
        around = [cell.cell_contents for cell in value.__closure__ or ()]
        if not _installed(value.__globals__.get("__name__")):  # not a library's decorator
            around += _used(value.__code__, value.__globals__)
        return [value.__code__, value.__defaults__, value.__kwdefaults__, vars(value), around]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if hasattr(value, "cache_key"):
        return [type(value), value.cache_key()]
    if hasattr(value, "__wrapped__") and _installed(type(value).__module__):
        return [type(value), value.__wrapped__]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if not isinstance(value, Iterator) and "random" not in type(value).__module__.split("."):
        with suppress(TypeError):  # whatever can be copied says what it is made of
            reduce = copyreg.dispatch_table.get(type(value), lambda v: v.__reduce_ex__(4))
            return [
                type(value),
                *(list(p) if isinstance(p, Iterator) else p for p in reduce(value)),
            ]
    raise InputError(
        f"A cached function uses a {type(value).__name__}, which cannot be part of a key. "
        "Pass plain values, such as a seed or a list, and make the object inside the function."
    )


def _installed(module: str | None) -> bool:
    """Whether a module is Python's, a library's or ours, and so not the user's own."""
    file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    top = (module or "").partition(".")[0]
    library = "-packages" in file and top != "__main__"  # python -m names a library __main__
    return library or top == "helpers" or top in sys.stdlib_module_names


def _version(module: Any) -> list[Any]:
    name = getattr(module, "__name__", "")
    return [name, str(getattr(sys.modules.get(name.partition(".")[0]), "__version__", ""))]


def _members(holder: Any) -> list[Any]:
    """What a class or a module defines, without Python's own bookkeeping."""
    return [
        [name, member]
        for name, member in vars(holder).items()
        if inspect.isfunction(member) or not name.startswith(("__", "_abc_"))
    ]


def _used(code: types.CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    """The globals that some code reads, and the modules that it imports."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for k, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in scope:
            yield [step.argval, scope[step.argval]]
        elif step.opname == "IMPORT_NAME":
            with suppress(ImportError):
                yield __import__(step.argval, scope, None, steps[k - 1].argval, steps[k - 2].argval)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _used(constant, scope)
