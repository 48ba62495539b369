"""Chapter 17's live path, on a real model."""

import os
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers._io.files import BOOK_ROOT
from helpers.claims.language_models import KEYS, stored_run
from helpers.publish.execute import execute
from helpers.vectors.hidden import hidden_states

pytestmark = pytest.mark.slow
MODEL = "distilbert/distilgpt2"


@pytest.fixture(autouse=True)
def needs_torch():
    if not find_spec("torch"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PyTorch is not installed.")


def test_a_live_model_agrees_with_the_stored_run(tmp_path):
    # The list and the options are strings, as papermill -p passes them.
    given = {"model": f"[{MODEL}]", "reading": "{}", "save_to": str(tmp_path / "live.csv")}
    execute(BOOK_ROOT / "notebooks" / "17_language_models.ipynb", given, shared=False)

    live = pd.read_csv(tmp_path / "live.csv", index_col=KEYS).sort_index()
    stored = stored_run().loc[["distilgpt2"]].sort_index()
    assert live.index.equals(stored.index)
    np.testing.assert_allclose(live, stored, rtol=0.01, atol=0.01)


def test_a_model_that_alters_its_logits_is_refused(tmp_path):
    from transformers import AutoTokenizer, CohereConfig, CohereForCausalLM

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    tokenizer.save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    config = CohereConfig(
        vocab_size=len(tokenizer), num_attention_heads=2, logit_scale=30.0, **sizes
    )
    CohereForCausalLM(config).save_pretrained(tmp_path)
    with pytest.raises(h.InputError, match="alters the logits"):
        hidden_states(str(tmp_path), h.simulate(50, 3, 5000)[0])


def test_a_text_too_short_for_the_passages_is_refused():
    with pytest.raises(h.InputError, match="too short"):
        hidden_states(MODEL, h.simulate(50, 3, 200)[0])
