"""Read word vectors that were trained elsewhere."""

import os
import re
import warnings
from itertools import islice
from typing import Any

import numpy as np

from helpers._io import vector_rows
from helpers._io.downloads import catalogue, fetch
from helpers._io.files import StrPath, as_path
from helpers._io.streams import looks_like, reading, streams
from helpers.errors import InputError, explained, whole
from helpers.vectors import hub
from helpers.vectors.table import Vectors

_ANY_FORMAT = "Give word2vec text or binary, GloVe text, a fastText .vec file or CSV."
_REMEDIES = {
    "a Python pickle": (
        "Opening one can run any code. If it is gensim's and you trust it, convert it in Python: "
        "import gensim; m = gensim.utils.SaveLoad.load({path!r}); "
        "getattr(m, 'wv', m).save_word2vec_format('vectors.txt')"
    ),
    "a fastText model": (
        "Give its .vec file, or convert it in Python: import gensim; "
        "gensim.models.fasttext.load_facebook_vectors({path!r}).save_word2vec_format('vectors.txt')"
    ),
}


def read_vectors(source: Any, *, limit: int | None = None, encoding: str | None = None) -> Vectors:
    r"""Read word vectors, the :math:`v_w` of the model, whose format is told by their content.

    Parameters
    ----------
    source
        A catalogue name such as ``"glove-6b-50"``; the path of a word2vec file (text or binary),
        a GloVe text file, a fastText ``.vec`` file or a table with a column of words, compressed
        or not; gensim's ``KeyedVectors``; or a language model, as ``"hf:NAME"`` or its folder.
    limit
        Read only this many rows from the top, where the commonest words usually are.
    encoding
        The words' encoding, if it is not UTF-8.

    Returns
    -------
    Vectors
        With a float32 array. A repeated word keeps its first row, with a warning.

    Examples
    --------
    >>> import helpers as h, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "vectors.txt")
    ...     _ = path.write_text("the 1 2\nof 3 4\n")
    ...     vectors = h.read_vectors(path)
    >>> vectors.words, vectors["of"].tolist()
    (['the', 'of'], [3.0, 4.0])
    """
    limit = None if limit is None else whole("limit", limit)
    from_model = hub.is_model(source) and source not in list(catalogue())
    with np.errstate(over="ignore", invalid="ignore"):  # what is not finite is refused by name
        if from_model:
            name, (words, array) = str(source), _from_object(hub.read_model(source), limit)
        elif isinstance(source, str | os.PathLike):
            name, (words, array) = str(source), _from_file(source, limit, encoding)
        else:
            name, (words, array) = type(source).__name__, _from_object(source, limit)
    if not words:
        raise InputError(f"{name}: it holds no vectors. Check that it is the right one.")
    first: dict[str, int] = {}
    repeats = [word for row, word in enumerate(words) if first.setdefault(word, row) != row]
    if repeats:
        warnings.warn(
            f"{name}: {len(repeats):,} of its rows repeat an earlier word, such as "
            f"{repeats[0]!r}. Each word keeps its first row.",
            stacklevel=2,
        )
        array = array[list(first.values())]
    return Vectors(list(first), array, has_origin=not from_model)


def _from_file(source: StrPath, limit: int | None, encoding: str | None) -> vector_rows.Rows:
    path = fetch(str(source), "vectors")[0] if source in list(catalogue()) else as_path(source)
    if not os.path.exists(path):
        names = ", ".join(catalogue("vectors"))
        raise InputError(f"{path}: no such file. Check the path, or give one of {names}.")
    with reading(path) as file:
        found = list(islice(streams(file), 2))
        if len(found) != 1:
            held = "several files" if found else "no file"
            raise InputError(f"{path}: the archive holds {held}. Give one file of vectors.")
        [stream] = found
        if kind := looks_like(stream.head):
            remedy = _REMEDIES.get(kind, _ANY_FORMAT).format(path=str(path))
            raise InputError(f"{stream.name}: this is {kind}, which is not read. {remedy}")
        binary = vector_rows.is_binary(stream.head)
        read = vector_rows.binary_rows if binary else vector_rows.text_rows
        words, array = read(stream, limit, encoding)
    # word2vec cuts long words at a byte. If most other words decode, the encoding is right.
    foreign = [row for row, word in enumerate(words) if not word.isascii()]
    cut = [row for row in foreign if re.search("[\udc80-\udcff]", words[row])]
    if 2 * len(cut) >= len(foreign) > 0:
        line = cut[0] + 1 + bool(re.match(rb"\s*\d+ \d+\s*\n", stream.head))
        raise InputError(
            f"{stream.name}, line {line}: the word {words[cut[0]]!a} is cut inside a character, "
            "or in another encoding. Remove such rows, or name an encoding that takes any byte: "
            "encoding='latin-1', or --vectors-encoding latin-1."
        )
    if lost := {*cut, *(row for row, word in enumerate(words) if not word.strip(" "))}:
        warnings.warn(
            f"{stream.name}: {len(lost):,} of its rows are left out, such as row {min(lost) + 1:,}"
            ", as their word is blank or cut inside a character.",
            stacklevel=3,
        )
        return [w for row, w in enumerate(words) if row not in lost], np.delete(array, [*lost], 0)
    return words, array


def _from_object(source: Any, limit: int | None) -> vector_rows.Rows:
    """Copy from a ``Vectors``, from gensim's ``KeyedVectors`` or from a model that has them."""
    source, name = getattr(source, "wv", source), type(source).__name__
    remedy = "Give a catalogue name, a path or gensim's KeyedVectors."
    with explained(f"This {name} holds no vectors", remedy, AttributeError, TypeError, ValueError):
        keys = source.words if isinstance(source, Vectors) else source.index_to_key
        table = source.array if isinstance(source, Vectors) else source.vectors
        words, array = [str(key) for key in keys[:limit]], np.array(table[:limit], np.float32)
    if array.ndim != 2 or len(array) != len(words):
        raise InputError(f"{name}: {len(words):,} words need a row each, not shape {array.shape}.")
    vector_rows.require_finite(name, words, array)
    return words, array
