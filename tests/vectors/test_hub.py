import json
import os
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from tqdm.contrib.concurrent import thread_map

import helpers as h
from helpers.vectors.hub import read_model

pytestmark = pytest.mark.filterwarnings("ignore:.*whole words")

TOKENS = ["[UNK]", "a", "The", "the", "##s", "Paris", "PARIS", ",", "café"]
TABLE = np.arange(20, dtype=np.float32).reshape(10, 2)  # a row more than tokens, as padding


@pytest.fixture
def folder(tmp_path):
    """A model's folder, with a tokeniser and no weights yet."""
    (tmp_path / "model").mkdir()
    tokenizer = Tokenizer(models.WordPiece({token: k for k, token in enumerate(TOKENS)}))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    tokenizer.enable_padding(length=16)
    tokenizer.save(str(tmp_path / "model" / "tokenizer.json"))
    return tmp_path / "model"


@pytest.mark.parametrize("kind", [np.float32, np.float16, ml_dtypes.bfloat16])
def test_whole_words_in_lower_case(folder, kind):
    save_file({"model.embed_tokens.weight": TABLE.astype(kind)}, folder / "model.safetensors")
    with pytest.warns(UserWarning, match="kept 4 whole words of 10 .* 1 have no .* 2 other"):
        vectors = read_model(folder)
    assert vectors.words == ["a", "the", "paris", "café"]
    assert vectors.array.dtype == np.float32
    assert np.array_equal(vectors.array, TABLE[[1, 3, 5, 8]])


def test_the_output_matrix_is_preferred_and_only_its_shard_is_read(folder):
    shards = {"model.embed_tokens.weight": "1.safetensors", "lm_head.weight": "2.safetensors"}
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    save_file({"lm_head.weight": -TABLE}, folder / "2.safetensors")
    assert read_model(folder)["the"].tolist() == [-6, -7]


@pytest.mark.parametrize(
    ("right", "others"),
    [
        (
            "model.language_model.embed_tokens.weight",
            ["model.embed_audio.embedding.weight", "model.embed_vision.embedding.weight"],
        ),
        ("output.weight", ["model.tok_embeddings.weight"]),
        ("tok_embeddings.weight", ["layers.0.attention.output.weight"]),
    ],
    ids=["Gemma 3n", "an untied output", "a layer's own output"],
)
def test_the_table_of_words_is_found_among_others(folder, right, others):
    save_file(dict.fromkeys(others, -TABLE) | {right: TABLE}, folder / "model.safetensors")
    assert read_model(folder)["the"].tolist() == [6, 7]


def test_every_release_of_the_hub_can_use_our_progress_bar(folder, monkeypatch):
    def download(name, allow_patterns, tqdm_class):
        thread_map(len, allow_patterns, tqdm_class=tqdm_class)  # needs a class, with its lock
        tqdm_class(total=0, name="huggingface_hub.snapshot_download").close()
        return folder

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    save_file({"wte.weight": TABLE}, folder / "model.safetensors")
    assert read_model("hf:org/name")["the"].tolist() == [6, 7]


def test_a_study_takes_a_model_in_the_texts_folder_and_sees_it_change(folder, empty_cache):
    (folder.parent / "text.txt").write_text("the paris a the")
    for sign in 1, -1:
        save_file({"wte.weight": sign * TABLE}, folder / "model.safetensors")
        study = h.Study([folder.parent / "text.txt", folder], folder, min_count=1)
        assert (study.corpus.n_tokens, study.given["a"][0]) == (4, 2 * sign)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (None, "no model.safetensors"),
        (b"cut off", "damaged"),
        ({"conv.weight": TABLE}, "no table of token vectors"),
        ({"wte.weight": TABLE.astype(np.int8)}, "quantised"),
        ({"wte.weight": TABLE[:1]}, "none of its tokens"),
    ],
)
def test_refusals(folder, weights, message):
    if isinstance(weights, dict):
        save_file(weights, folder / "model.safetensors")
    elif weights:
        (folder / "model.safetensors").write_bytes(weights)
    with pytest.raises(h.InputError, match=message):
        read_model(folder)


def test_a_missing_extra_is_named_in_quotes_that_every_shell_reads(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "safetensors", None)
    with pytest.raises(h.InputError, match=r'needs more packages.*safetensors.*"\.\[models\]"'):
        read_model(folder)


@pytest.mark.parametrize("name", ["hf:", "hf:not a name", "hf:distilbert/no-such-model"])
def test_a_wrong_name(name):
    with pytest.raises(h.InputError, match="no such model"):
        read_model(name)


@pytest.mark.slow
def test_no_network(tmp_path):
    code = "from helpers.vectors.hub import read_model; read_model('hf:distilbert/distilgpt2')"
    env = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert "Check the network" in run.stderr.splitlines()[-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "key", "tokens"),
    [
        ("distilbert/distilgpt2", "transformer.wte.weight", ["Ġthe", "ĠParis", "ization"]),
        (
            "distilbert/distilbert-base-uncased",
            "distilbert.embeddings.word_embeddings.weight",
            ["the", "paris", "##ization"],
        ),
        ("google/flan-t5-small", "lm_head.weight", ["▁the", "▁Paris", "ization"]),
    ],
    ids=["byte-level BPE", "WordPiece", "SentencePiece"],
)
def test_real_models(name, key, tokens):
    vectors = read_model(f"hf:{name}")
    ids = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")).get_vocab()
    table = safe_open(hf_hub_download(name, "model.safetensors"), "np").get_tensor(key)
    for word, token in zip(["the", "paris"], tokens, strict=False):
        assert np.array_equal(vectors[word], table[ids[token]])
    assert not (vectors.array == table[ids[tokens[-1]]]).all(axis=1).any()  # a word's ending
    assert not [word for word in vectors if set(word) & set("Ġ▁#[]<> ") or word != word.lower()]
    assert len(vectors) > 15_000
    assert "queen" in vectors.centred().analogy("man", "king", "woman", 5)
