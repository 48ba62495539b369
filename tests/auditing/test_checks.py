import json
import math
import unicodedata

import numpy as np
import pytest
from click.testing import CliRunner

import helpers as h
from helpers.claims.psd import certified_error
from helpers.cli import main
from helpers.model.controls import model_text

SENTENCES = ["The cat saw the dog.", "A dog saw a cat.", "The dog bit the yak."]
TEXT = "".join(f"{sentence}\n" * 60 for sentence in SENTENCES) + "the the dog dog emu\n"


def run(*arguments, charset="utf-8"):
    runner = CliRunner(charset)
    return runner.invoke(main, ["audit", *map(str, arguments)], catch_exceptions=False)


def report_of(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout, parse_constant=pytest.fail)


def papers_checks(report):
    """What needs only the counts."""
    keys = "vectors", "partition", "regressions", "set_m", "violations", "certificate", "paper"
    return {key: report[key] for key in keys}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text(TEXT)
    (tmp_path / "vectors").write_text("the 1 2\ndog 3 1\ncat 0 1\na 2 2\n")
    (tmp_path / "empty").touch()
    (tmp_path / "ragged").write_text("the 1 2\ndog 3\n")
    (tmp_path / "zeros").write_text("the 0 0\ndog 0 0\n")
    h.count_pairs(h.read_corpus("text"), window=3).save("saved")


def test_the_report_holds_what_the_separate_checks_give():
    report, counts = report_of("text", "--seed", 3), h.count_pairs(h.read_corpus("text"))
    fits = h.regress(counts, h.train_sn(counts, seed=3))
    assert report["version"] == 1
    assert report["corpus"]["tokens"] == 905
    assert report["corpus"]["tokens_per_cell"] == 905 / 64
    assert report["corpus"]["min_count"] == report["corpus"]["default_min_count"] == 1
    for law, fit in fits.to_dict("index").items():
        assert fit.items() <= report["regressions"][law].items()
    assert report["violations"]["surest"] == h.psd_violations(counts).head().to_dict("records")
    assert report["certificate"]["measured"]["error"] == pytest.approx(math.log(120 / 2 + 0.5) / 2)
    assert report["certificate"]["allowing_for_noise"]["error"] == certified_error(counts, 0.95)[0]
    assert papers_checks(report) == papers_checks(h.audit(counts, seed=3))


def test_z_matches_its_closed_form_in_one_dimension():
    z = h.audit(h.read_corpus([["a", "b"]]), h.Vectors("ab", [[3], [3]]))["partition"]
    assert z["log_z"] == pytest.approx(math.log(2 * math.cosh(1)), abs=0.08)
    assert z["spread"] == pytest.approx(math.tanh(1), abs=0.08)


def test_the_model_passes_its_own_audit():
    corpus, truth = h.simulate(100, 10, 500_000)
    report = h.audit(corpus, truth, window=10)
    assert report["regressions"]["pmi"]["pearson"] > 0.9
    for fit in report["regressions"].values():
        assert fit["intercept"] == pytest.approx(fit["theory_intercept"], abs=0.3)
    assert report["violations"]["sure"] == report["certificate"]["allowing_for_noise"]["error"] == 0


def test_the_paper_is_quoted_at_the_nearest_setting():
    corpus = h.read_corpus("text")
    vectors = h.Vectors(corpus.words, np.random.default_rng(0).normal(size=(8, 280)))
    printed = h.audit(corpus, vectors, window=8)["paper"]
    assert (printed["vectors"]["dimension"], printed["corpus"]["window"]) == (300, 10)
    assert [fit["slope"] for fit in printed["regressions"].values()] == [0.0139, 0.028, 0.0063]


def test_the_table_shows_the_reports_numbers():
    table, report = " ".join(run("text").stdout.split()), report_of("text")
    assert f"slope {report['regressions']['pmi']['slope']:.4f} 0.0200 0.0061" in table
    assert "min count 1 1,000 default at this size 1" in table
    assert "as measured 2.05" in table
    assert report["summary"][0] in table
    assert "Commonest words: the dog" in table and report["corpus"]["excerpt"] in table


def test_partial_vectors_are_reported_and_the_json_stands_alone():
    result = run("text", "--vectors", "vectors", "--limit", 3, "--json")
    report = json.loads(result.stdout)
    assert (report["vectors"]["words"], report["vectors"]["trained"]) == (3, False)
    assert "cover 3 of the corpus's 8 words" in report["vectors"]["coverage"]
    assert report["vectors"]["coverage"] in result.stderr


@pytest.mark.parametrize("cut", [[], ["--min-count", 100]])
def test_saved_counts_give_the_audit_of_their_text(cut):
    saved, text = report_of("saved", *cut), report_of("text", "--window", 3, *cut)
    assert saved["corpus"].pop("min_count") == (120 if cut else 1)
    assert text["corpus"].pop("min_count") == (100 if cut else 1)
    assert papers_checks(saved) == papers_checks(text)
    assert saved["by_distance"] is None and "audit the text itself" in saved["summary"][1]


def test_a_min_count_below_that_of_saved_counts_warns():
    h.count_pairs(h.read_corpus("text", 100)).save("common")
    assert "rarest word occurs 120 times" in run("common", "--min-count", 5).stderr


def test_several_sources_and_reading_options_are_passed_on(tmp_path):
    (tmp_path / "more").write_text("An emu.")
    corpus = report_of("text", "more", "--tokenize", "whitespace")["corpus"]
    assert (corpus["tokens"], corpus["words"]) == (907, len(set(TEXT.split())) + 2)


def test_simulated_text_follows_the_seed_and_leaves_no_cached_result(monkeypatch, empty_cache):
    monkeypatch.setattr("helpers.study.SIMULATED", (30, 4, 5000))
    first, again, other = (report_of("simulated", "--seed", seed) for seed in (0, 0, 1))
    assert first == again
    assert first["regressions"] != other["regressions"]
    assert report_of("simulated", "--min-count", 170)["corpus"]["words"] < 30
    assert report_of("text")["corpus"]["words"] == 8
    assert not [path for path in empty_cache.rglob("*") if path.is_file()]


@pytest.mark.parametrize("text", ["a a", "a b", "a b c"])
def test_a_tiny_text_has_undefined_fits_and_no_violation(tmp_path, text):
    (tmp_path / "tiny").write_text(text)
    assert report_of("tiny")["regressions"]["word"]["pearson"] is None
    result = run("tiny")
    assert "not defined" in result.stdout
    assert "too few pairs" in result.stdout
    assert "Warning" not in result.stderr


@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_odd_words_neither_steer_the_terminal_nor_overflow_it(tmp_path, charset):
    lines = ["a\x1b[2J b\u202e\n", f"{'語' * 60} {'文' * 60}\n", f"{'x' * 200} {'y' * 200}\n"]
    (tmp_path / "odd").write_text("".join(line * 9 for line in lines), "utf-8")
    table = run("odd", "--tokenize", "whitespace", charset=charset).stdout
    assert r"a\x1b[2J b\u202e" in table
    assert table.replace("\n", "").isprintable()
    for line in table.splitlines():
        assert sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) <= 100


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent", "no such file"),
        ("text --vectors absent", "no such file"),
        ("text --vectors ragged", "ragged"),
        ("text --vectors zeros", "every vector is zero"),
        ("text --html text", "is kept"),
        ("text --vectors vectors --html vectors", "is kept"),
        ("text empty --html empty", "one of the inputs"),
        ("text --html nowhere/report.html", "cannot write"),
        ("text --limit 5", "--vectors"),
        ("text --seed -1", "--seed"),
        ("text --window 1", "--window"),
        ("text --min-count 0", "--min-count"),
        ("saved --window 2", "made at window 3"),
        ("saved --min-count 9999", "Lower --min-count"),
        ("saved --tokenize words", "Leave out --tokenize"),
        ("saved text", "Give it alone"),
    ],
)
def test_bad_input_is_refused_in_a_line_before_any_counting(monkeypatch, arguments, cause):
    monkeypatch.setattr("helpers.auditing.inputs.count_pairs", lambda *_: pytest.fail("counted"))
    result = run(*arguments.split(), "--json")
    assert result.exit_code != 0
    assert not result.stdout
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1  # a progress bar ends no line


def test_paths_in_place_of_objects_are_refused():
    with pytest.raises(h.InputError, match="read_corpus"):
        h.audit("text")
    with pytest.raises(h.InputError, match="read_vectors"):
        h.audit(h.read_corpus("text"), "vectors")


@pytest.mark.parametrize("repeats", [0, 1])
def test_an_error_that_rises_with_noise_is_explained(repeats):
    text = [["new", "york"]] * 500 + [["new", "new"], ["york", "york"]] * repeats
    report = h.audit(h.read_corpus(text, min_count=1))
    assert ("can use a count of 0" in str(report)) == (repeats == 0)


@pytest.fixture(scope="module")
def skewed():
    """Model text with common and rare words, and its true vectors."""
    rng, p = np.random.default_rng(0), 1 / np.arange(1, 401)
    sentences = rng.choice(400, (20_000, 12), p=p / p.sum()).astype(str).tolist()
    return model_text(h.read_corpus(sentences, min_count=1))


def test_baselines_show_what_frequency_and_chance_earn(skewed):
    report = h.audit(*skewed)
    found = report["baselines"]
    value = {name: {key: f["value"] for key, f in part.items()} for name, part in found.items()}
    assert value["frequency_only"]["pmi_pearson"] > value["observed"]["pmi_pearson"] > 0.1
    assert abs(value["random"]["pmi_pearson"]) < 0.05
    for name in "frequency_only", "random", "shuffled":
        assert abs(value[name]["beyond_frequency"]) < 0.07
    score = h.beyond_frequency(h.count_pairs(skewed[0]), skewed[1])
    assert report["beyond_frequency"] == dict(score) | {"trained_on_scored_text": None}
    assert score["low"] > 10 * found["shuffled"]["beyond_frequency"]["high"]
    bare = {key for key, figure in found["observed"].items() if figure["low"] is None}
    assert bare == {"sure", "error_measured", "error_beyond_noise"}  # a count of 0, and two bounds
    for key, figure in found["observed"].items():
        assert key in bare or figure["low"] <= figure["value"] <= figure["high"]
    assert f"{score['pearson']:.2f} {score['low']:.2f} to" in " ".join(str(report).split())


def test_the_headline_for_vectors_that_it_trains_is_held_out(skewed):
    report = h.audit(skewed[0])
    real, shuffled = (report["baselines"][name] for name in ("observed", "shuffled"))
    assert report["beyond_frequency"]["trained_on_scored_text"] is False
    assert report["beyond_frequency"]["pearson"] == real["held_out"]["value"]
    assert f"{real['held_out']['value']:.2f} (" in report["summary"][2]
    assert shuffled["beyond_frequency"]["low"] > 0.3  # earned by fitting noise
    assert abs(shuffled["held_out"]["value"]) < 0.07
    assert real["held_out"]["low"] > 0.3


def test_the_diagonal_baseline_shows_violations_that_rest_on_it():
    sentences = [[a, b] for a in "abcd" for b in "abcd" if a != b for _ in range(300)]
    found = h.audit(h.read_corpus(sentences))["baselines"]
    names = "observed", "shuffled", "shuffled_real_diagonal"
    assert [found[name]["sure"]["value"] for name in names] == [6, 0, 6]


def test_several_sets_of_vectors_are_compared_on_their_common_words(tmp_path):
    (tmp_path / "others").write_text("dog 1 0 2\ncat 3 1 1\na 0 0 1\nsaw 1 5 1\n")
    arguments = "text", "--vectors", "vectors", "--vectors", "others"
    report, counts = report_of(*arguments), h.count_pairs(h.read_corpus("text"))
    assert list(report["comparison"]) == ["vectors", "others"]
    assert report["vectors"]["words"] == 3
    for name, figures in report["comparison"].items():
        with pytest.warns(UserWarning, match="cover 3 of"):
            fit = h.regress(counts, h.read_vectors(name).select(["dog", "cat", "a"]))
        assert figures["word_slope"]["value"] == pytest.approx(fit.loc["word", "slope"])
    (tmp_path / "strangers").write_text("x 1 0\ny 3 1\n")
    assert "strangers" in run(*arguments, "--vectors", "strangers").stderr


def test_unit_vectors_leave_eq_24_not_defined(skewed):
    text, truth = skewed
    unit = np.float32(truth.array / np.linalg.norm(truth.array, axis=1, keepdims=True))
    report = h.audit(text, h.Vectors(truth.words, unit))
    assert report["regressions"]["word"]["pearson"] is None
    assert "Eq. 24 Pearson not defined" in " ".join(str(report).split())


def test_a_band_across_sentences_is_audited_and_saved_counts_must_match():
    band = "--window", 9, "--nearest", 7
    counts = h.count_pairs(h.read_corpus("text"), 9, nearest=7, within="document")
    corpus = report_of("text", *band)["corpus"]
    assert (corpus["pairs"], corpus["nearest"], corpus["within"]) == (
        counts.lower.nnz,
        7,
        "document",
    )
    printed = run("text", *band).stdout
    assert "words 7 to 8 apart, within a document" in printed and "0.0061" not in printed
    assert "made at nearest 1" in run("saved", "--nearest", 2).stderr


def test_vectors_with_other_keys_show_a_word_from_each_side():
    vectors = h.Vectors(["/c/en/cat", "/c/en/dog"], np.eye(2))
    with pytest.raises(h.InputError, match=r"'cat'.*'/c/en/cat'"):
        h.audit(h.read_corpus([["cat", "dog"]]), vectors)
