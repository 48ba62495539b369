import itertools
import zipfile

import numpy as np
import pytest

import helpers as h
from helpers.text import counts as module


def test_pmi_by_hand(read):
    counts = h.count_pairs(read("a a b rare c c b", min_count=2))
    assert (counts["a", "a"], counts["b", "a"], counts["a", "c"], counts.total) == (2, 1, 0, 8)
    assert counts.pmi("a", "b") == pytest.approx(np.log((1 / 8) / (1 / 3) ** 2))
    assert counts.pmi("a", "c") == -np.inf
    with pytest.raises(h.InputError, match="'rare' is not in the vocabulary"):
        counts["a", "rare"]
    with pytest.raises(KeyError):
        counts.pmi("rare", "a")


def test_views_agree(small_model):
    counts, _ = small_model
    pieces = [np.concatenate(column) for column in zip(*counts.chunks(50), strict=True)]
    for piece, column in zip(pieces, counts.pairs(), strict=True):
        assert np.array_equal(piece, column)
    assert np.array_equal(counts.top(9).to_dense(), counts.to_dense()[:9, :9])
    assert counts.total == counts.to_sparse().sum()


def test_round_trip_keeps_odd_words_and_the_given_name(tmp_path):
    counts = h.count_pairs(h.read_corpus([["nan", "a b", '"', "\0", "nan"]]), 4)
    counts.save(tmp_path / "saved")
    loaded = h.load_counts(tmp_path / "saved")
    assert (loaded.words, loaded.n_tokens, loaded.window) == (counts.words, 5, 4)
    assert np.array_equal(loaded.to_dense(), counts.to_dense())
    assert np.array_equal(loaded.word_counts, counts.word_counts)


def test_damage_is_refused_or_harmless(tmp_path, small_model):
    counts, path = small_model[0].top(4), tmp_path / "saved"
    counts.save(path)
    good, refused = path.read_bytes(), 0
    for at in range(0, len(good), 3):
        for bad in (good[:at], good[:at] + bytes([good[at] ^ 0x41]) + good[at + 1 :]):
            path.write_bytes(bad)
            try:
                assert np.array_equal(h.load_counts(path).to_dense(), counts.to_dense())
            except h.InputError as error:
                refused += "saved" in str(error)
    assert refused > len(good) / 3


def test_the_options_are_saved(tmp_path, read):
    options = {"nearest": 2, "within": "document", "close_gaps": True}
    options |= {"weighting": "distance", "diagonal": "once"}
    h.count_pairs(read("a b. a b"), 3, **options).save(tmp_path / "saved")
    assert h.load_counts(tmp_path / "saved").options == options


def test_a_flipped_bit_in_the_header_of_a_long_array_is_refused(tmp_path, small_model):
    """NumPy reads what a header asks for, and a zip checks its sum only at a member's end."""
    counts, path = small_model[0], tmp_path / "saved"
    counts.save(path)
    good = path.read_bytes()
    start = good.rindex(b"\x93NUMPY")
    assert counts.lower.data.nbytes > 8192
    for at, bit in itertools.product(range(start, start + 80), range(8)):
        path.write_bytes(good[:at] + bytes([good[at] ^ 1 << bit]) + good[at + 1 :])
        with pytest.raises(h.InputError, match="damaged"):
            h.load_counts(path)


def test_a_later_version_says_to_upgrade(tmp_path, small_model, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(module, "VERSION", 3)
        small_model[0].save(tmp_path / "saved")
    with pytest.raises(h.InputError, match=r"version 3.*Upgrade"):
        h.load_counts(tmp_path / "saved")


def test_a_header_that_claims_terabytes_is_refused(tmp_path):
    header = {"descr": "|u1", "fortran_order": False, "shape": (10**13,)}
    with (
        zipfile.ZipFile(tmp_path / "huge", "w") as archive,
        archive.open("counts_header.npy", "w") as member,
    ):
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(h.InputError, match="larger than the file"):
        h.load_counts(tmp_path / "huge")


def test_a_failed_save_keeps_the_old_file(tmp_path, small_model, monkeypatch):
    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    small_model[0].top(5).save(tmp_path / "saved")
    old = (tmp_path / "saved").read_bytes()
    monkeypatch.setattr(np, "savez", full_disk)
    with pytest.raises(h.InputError, match="No space left"):
        small_model[0].save(tmp_path / "saved")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_saving_keeps_a_private_file_private(small_model, tmp_path):
    (path := tmp_path / "mine.counts").touch(0o600)
    small_model[0].save(path)
    assert h.load_counts(path).words == small_model[0].words
    assert path.stat().st_mode & 0o777 == 0o600


def test_saving_replaces_counts_and_no_other_file(small_model, tmp_path):
    (path := tmp_path / "mine.txt").write_text("my thesis")
    with pytest.raises(h.InputError, match="holds no counts"):
        small_model[0].save(path)
    assert path.read_text() == "my thesis"
    for size in 5, 6:
        small_model[0].top(size).save(tmp_path / "saved")
    assert len(h.load_counts(tmp_path / "saved").words) == 6
