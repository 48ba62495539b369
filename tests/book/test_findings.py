"""The default build's verdicts, so that a change in a finding is seen and explained."""

import json
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.book

PINNED = json.loads(Path(__file__).with_name("findings.json").read_text("utf-8"))
NUMBER = re.compile(r"[−-]?\d+(?:,\d{3})*(?:\.(\d+))?")
# Fitting the chain of classes amplifies rounding: another instruction set moved these by up to 9%.
FROM_THE_CHAIN = ("Ours: mending", "Ours: classes", "Ours: the law without grammar")


@pytest.fixture(scope="module")
def verdicts(report):
    records = (record for chapter in report["chapters"].values() for record in chapter["records"])
    return {record["verdict"]: record for record in records if "verdict" in record}


@pytest.fixture(scope="module")
def advice(verdicts, tmp_path_factory):
    path = tmp_path_factory.mktemp("findings") / "findings.json"
    now = {name: [v["status"], v["finding"]] for name, v in verdicts.items()}
    path.write_text(json.dumps(now, ensure_ascii=False, indent=1) + "\n", "utf-8")
    return f"If this change is right, copy {path} to tests/book, and say why in the commit."


def numbers(text, share=0.03):
    """Each number, with the slack of another processor: 3%, or a unit of its last digit."""
    for found in NUMBER.finditer(text):
        value = float(found[0].replace(",", "").replace("−", "-"))
        unit = 1.01 * 10.0 ** -len(found[1] or "")
        yield value, max(share * abs(value), unit, 1e-5)  # less is where an optimiser stopped


def test_no_verdict_is_added_or_lost_unseen(verdicts, advice):
    assert verdicts.keys() == PINNED.keys(), advice


@pytest.mark.parametrize("name", PINNED)
def test_a_verdict_keeps_its_status_and_its_numbers(verdicts, advice, name):
    status, finding = PINNED[name]
    assert verdicts[name]["status"] == status, advice
    pinned = numbers(finding, 0.25) if name in FROM_THE_CHAIN else numbers(finding)
    expected = [pytest.approx(value, abs=slack) for value, slack in pinned]
    assert [value for value, _ in numbers(verdicts[name]["finding"])] == expected, advice


def test_every_verdict_gives_its_rule(verdicts):
    assert [name for name, verdict in verdicts.items() if not verdict["rule"]] == []
