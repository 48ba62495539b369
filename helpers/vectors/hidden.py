"""Run a language model on a text, and keep its hidden states. Only this needs PyTorch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from helpers.errors import InputError, explained
from helpers.text.corpus import GAP, Corpus
from helpers.vectors.partition import log_partition

PASSAGES, LENGTH = 12, 192  # tokens in a passage
SETTLING = 16  # a passage's first states are left out


class States(NamedTuple):
    """An output matrix, and the discourses on real and on shuffled text: passages × tokens × d."""

    matrix: NDArray[np.float32]
    real: NDArray[np.float32]
    shuffled: NDArray[np.float32]


def passages(corpus: Corpus) -> list[str]:
    """Stretches from across a corpus, as our counter reads them: words and full stops alone."""
    ids = corpus.ids()
    spelled = np.array([f" {word}" for word in corpus.words] + [".", "."])  # ids below 0 end it
    starts = np.linspace(0, len(ids), PASSAGES, endpoint=False, dtype=int)
    parts = (ids[start : start + 4 * LENGTH] for start in starts)
    return ["".join(spelled[part[part != GAP]]) for part in parts]


def hidden_states(name: str, corpus: Corpus, seed: int = 0) -> States:
    """What a model's last layer holds as it reads ``passages``, and the same tokens shuffled.

    ``name`` is a Hugging Face name or a folder. The model must predict the next token by Eq. 1:
    it is refused unless our log Z_c agrees with that of its own logits. No pickle is read, and
    no model's code is run.
    """
    remedy = 'Run pip install torch ".[states]" in a checkout of the book.'
    with explained(f"{name}: running a model needs more packages", remedy, ImportError):
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer, logging

    logging.disable_progress_bar()
    remedy = "Give a model that predicts the next token."
    with explained(f"{name}: cannot run it", remedy, OSError, ValueError):
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        net = AutoModelForCausalLM.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        ).requires_grad_(False)

    tokens = [tokenizer(text, verbose=False)["input_ids"][:LENGTH] for text in passages(corpus)]
    if min(map(len, tokens)) < LENGTH:
        raise InputError(f"The text is too short for {PASSAGES} passages of {LENGTH} tokens.")
    real = torch.tensor(tokens)
    shuffled = torch.tensor(np.random.default_rng(seed).permuted(tokens))
    states = States(
        net.get_output_embeddings().weight.numpy(),
        *(net.base_model(ids)[0][:, SETTLING:].numpy() for ids in (real, shuffled)),
    )
    own = logsumexp(net(real[:1]).logits[0, SETTLING:].numpy(), axis=1)
    if not np.abs(log_partition(states.matrix, states.real[0]) - own).max() < 0.01:
        raise InputError(f"{name}: its last layer alters the logits, so it is not Eq. 1.")
    return states
