"""Read the token vectors of a Hugging Face model, with no PyTorch, pickle or remote code."""

import json
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import regex
from tqdm import tqdm

from helpers._io.files import StrPath
from helpers.errors import InputError, explained
from helpers.text.tokens import normalise
from helpers.vectors.table import Matrix, Vectors

# The output matrix comes first. A model stores it only if it is not tied to the input one.
TABLES = {
    "output": r"(.*\.)?(lm_head|embed_out|vocab_projector|(lm_head|predictions)\.decoder)\.weight"
    r"|((language_)?model\.)?output\.weight",
    "input": r"(.*\.)?(wte|shared|embed_tokens|embed_in|(word_|tok_)?embeddings?)(\.weight)?",
}
NOT_TEXT = regex.compile("audio|image|vision|visual")  # such parts have tables of their own
WORD = regex.compile(r"[\p{L}\p{N}](?:['’]?[\p{L}\p{N}]|\p{M})*")


class _Bar(tqdm):  # type: ignore[type-arg]
    """A download's progress, shown only on a terminal and after a second. The hub wants a class."""

    def __init__(self, *args: Any, **options: Any) -> None:
        options.pop("name", None)  # only the hub's own bar takes one
        options = {"disable": None, "leave": False, "delay": 1} | options
        super().__init__(*args, **options)


def is_model(source: object) -> bool:
    """Whether ``source`` is ``"hf:NAME"`` or a folder."""
    name = os.path.expanduser(source) if isinstance(source, str | os.PathLike) else ""
    return name.startswith("hf:") or os.path.isdir(name)


def read_model(name: StrPath) -> Vectors:
    """The vectors of a model's whole words, as stored, from ``"hf:NAME"`` or a model's folder.

    A word is whole if the model writes it, after a space, as one token. It is listed in lower
    case, with the vector of its lower-case token if there is one, or else of its first token.
    A piece that can open a word, such as ``th``, passes too.

    The table is the output matrix if the model stores one, or else the input matrix, to which it
    is tied. Half precision becomes float32, and a quantised table is refused. Only
    ``tokenizer.json`` and the safetensors file that holds the table are read. Downloads go to
    Hugging Face's own cache, and follow its settings, such as ``HF_TOKEN`` and ``HF_HUB_OFFLINE``.
    """
    remedy = 'Run pip install ".[models]" in a checkout of the book.'
    with explained(f"{name}: reading a model needs more packages", remedy, ImportError):
        import huggingface_hub  # noqa: F401
        import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
        from safetensors import safe_open
        from tokenizers import Tokenizer
    # Both libraries raise nothing narrower than Exception.
    with explained(f"{name}: a file is damaged", "Fetch the model again.", Exception):
        key, side, table = _table(str(name), safe_open)
        tokenizer = Tokenizer.from_file(str(_needed(str(name), "tokenizer.json")))
    tokens = whole_words(tokenizer, len(table))
    rows = {normalise(word): row for word, row in reversed(tokens.items())}
    rows |= {word: row for word, row in tokens.items() if word in rows}
    if not rows:
        raise InputError(f"{name}: none of its tokens is a whole word. Choose another model.")
    warnings.warn(
        f"{name}: kept {len(rows):,} whole words of {len(table):,} tokens in the {side} matrix "
        f"{key}, in lower case. {len(rows.keys() - tokens.keys()):,} have no lower-case token and "
        f"take their first with capitals; {len(tokens) - len(rows):,} other spellings are dropped.",
        stacklevel=2,
    )
    words = sorted(rows, key=rows.__getitem__)
    return Vectors(words, table[[rows[word] for word in words]].astype(np.float32))


def whole_words(tokenizer: Any, n_tokens: int) -> dict[str, int]:
    """Each word that is one token after a space, with its id.

    Asking the tokeniser serves every family, however it marks the start of a word.
    """
    tokenizer.no_padding()
    spelled = enumerate(tokenizer.decode_batch([[row] for row in range(n_tokens)]))
    words = [(text.strip(), row) for row, text in spelled if WORD.fullmatch(text.strip())]
    written = tokenizer.encode_batch([f"a {word}" for word, _ in words], add_special_tokens=False)
    start = tokenizer.encode("a", add_special_tokens=False).ids
    return {w: row for (w, row), e in zip(words, written, strict=True) if e.ids == [*start, row]}


def _table(name: str, safe_open: Any) -> tuple[str, str, Matrix]:
    """The name, side and content of the table of tokens. Of many shards, one is fetched."""
    index = _fetched(name, "model.safetensors.index.json")
    if index.exists():
        files = json.loads(index.read_bytes())["weight_map"]
    else:
        keys = safe_open(_needed(name, "model.safetensors"), "np").keys()
        files = dict.fromkeys(keys, "model.safetensors")
    candidates = [key for key in files if not NOT_TEXT.search(key)]
    for side, pattern in TABLES.items():
        for key in filter(regex.compile(pattern).fullmatch, candidates):
            weights = safe_open(_needed(name, files[key]), "np")
            kind = weights.get_slice(key).get_dtype()
            if kind not in ("BF16", "F16", "F32", "F64"):
                raise InputError(f"{name}: {key} is quantised ({kind}). Give the original model.")
            return key, side, weights.get_tensor(key)
    raise InputError(f"{name}: it has no table of token vectors. Give a model of text.")


def _needed(name: str, file: str) -> Path:
    path = _fetched(name, file)
    if not path.exists():
        raise InputError(
            f"{name}: it has no {file}. Give a model of text, as transformers' save_pretrained "
            "writes it and its tokeniser. Pickled weights are never read."
        )
    return path


def _fetched(name: str, file: str) -> Path:
    """Where a model's file lies, if it has one."""
    from huggingface_hub import errors, snapshot_download

    if not name.startswith("hf:"):
        return Path(name, file).expanduser()
    wanted = [file, "config.json"]
    try:
        return Path(snapshot_download(name[3:], allow_patterns=wanted, tqdm_class=_Bar), file)
    except Exception as error:  # which kinds it raises depends on the hub's HTTP library
        status = getattr(getattr(error.__cause__ or error, "response", None), "status_code", None)
        if isinstance(error, errors.HFValidationError) or status in (401, 403, 404):
            cause = "the hub has no such model, or it needs a login. Check the name"
        else:
            cause = f"cannot fetch it ({type(error).__name__}). Check the network and the disk"
        raise InputError(f"{name}: {cause}, or give the folder of a model.") from error
