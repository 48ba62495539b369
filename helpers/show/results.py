"""Tables, notes and verdicts. The build collects comparisons and verdicts for use elsewhere."""

import json
import re

import pandas as pd

from helpers._io.files import DATA
from helpers.errors import one_of
from helpers.show.markup import emit, label, table_html

ON_A_CLAIM = ("replicated", "partly", "not replicated", "not tested")
ON_A_QUESTION = ("yes", "no", "not tested")


def table(
    frame: pd.DataFrame, caption: str, formats: dict[str, str] | None = None, *, fold: str = ""
) -> None:
    """Show a frame. ``formats`` maps columns to format specs; the rest get three digits.

    With ``fold``, only that title shows until the reader opens it.
    """
    emit(_captioned(frame, caption, formats, fold), frame.to_string())


def compare(
    name: str,
    ours: pd.DataFrame,
    printed: pd.DataFrame | None = None,
    *,
    caption: str,
    formats: dict[str, str] | None = None,
    fold: str = "",
) -> None:
    """Show each column three times: the paper's, the reference run's and this run's.

    Parameters
    ----------
    name
        The reference run saves its ``ours`` as ``data/reference/<name>.csv``.
    ours, printed
        This run's frame, and the paper's if there is one. Rows are matched by their index, which
        must be named, and must not depend on the corpus. Columns are matched by name.
    caption, formats, fold
        As in ``table``.
    """
    known = sources(name, ours, printed)
    rows = known["this run"].index
    for frame in known.values():
        rows = rows.union(frame.index, sort=False)
    heads = [(column, source) for column in ours for source in known if column in known[source]]
    merged = pd.DataFrame({(c, s): known[s][c].astype(object).reindex(rows) for c, s in heads})
    record = {"table": name, "csv": ours.to_csv(float_format="%.10g", lineterminator="\n")}
    if "ref." in known:
        run = json.loads((DATA / "reference" / "run.json").read_text("utf-8"))
        size = f"{run['tokens'] / 1e6:.0f} million tokens of {run['corpus']}"
        caption += f" “ref.” is the reference run: stored results of this page, given {size}."
    emit(_captioned(merged, caption, formats, fold), merged.to_string(), record)


def sources(
    name: str, ours: pd.DataFrame, printed: pd.DataFrame | None = None
) -> dict[str, pd.DataFrame]:
    """The frames that ``compare`` lines up, by source and with their keys as text, for ``dots``."""
    frames = {"paper": printed, "ref.": _stored(name, ours), "this run": ours}
    return {source: _by_text(frame) for source, frame in frames.items() if frame is not None}


def _stored(name: str, ours: pd.DataFrame) -> pd.DataFrame | None:
    """The reference run's table, if it has one of that name with our keys."""
    if not (path := DATA / "reference" / f"{name}.csv").exists():
        return None
    keys = list(ours.index.names)
    saved = pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=dict.fromkeys(keys, str))
    if not set(keys) <= set(saved.columns) or saved.duplicated(keys).any():
        return None
    return saved.set_index(keys)


def note(text: str) -> None:
    """Show a computed sentence, such as why a step is skipped on this corpus."""
    emit(f'<p class="ld-note">{label(text)}</p>', text)


def verdict(item: str, claim: str, finding: str, status: str, *, rule: str = "") -> None:
    """State what became of one claim or question. The page of verdicts gets a row that links here.

    Parameters
    ----------
    item
        Its name in the paper, such as ``"Lemma 1"`` or ``"Table 4"``, or ``"Slides: …"``. A
        question of our own is ``"Ours: …"``.
    claim, finding
        What is claimed or asked, and the reason for the status, with numbers from the run.
    status
        For a claim, ``"replicated"``, ``"partly"`` or ``"not replicated"``. For a question of our
        own, ``"yes"`` or ``"no"``. Either is ``"not tested"`` where this corpus cannot say.
    rule
        How the numbers set the status, in plain words.
    """
    ours = item.startswith("Ours")
    one_of("status", status, ON_A_QUESTION if ours else ON_A_CLAIM)
    anchor = "verdict-" + re.sub(r"\W+", "-", item.lower()).strip("-")
    badge = f'<span class="ld-status ld-{status.replace(" ", "-")}">{status}</span>'
    folded = rule and f"<details><summary>The rule</summary><p>{label(rule)}</p></details>"
    markup = (
        f'<div class="ld-verdict" id="{anchor}"><p><b>{label(item)}</b> {badge}</p>'
        f"<p><i>{'Question' if ours else 'Claim'}:</i> {label(claim)}</p>"
        f"<p><i>Reason:</i> {label(finding)}</p>{folded}</div>"
    )
    record = {"verdict": item, "claim": claim, "finding": finding, "status": status, "rule": rule}
    record |= {"anchor": anchor, "badge": badge, "folded": folded}
    emit(markup, f"{item}: {status}. {finding}", record)


def _captioned(frame: pd.DataFrame, caption: str, formats: dict[str, str] | None, fold: str) -> str:
    shown = f"{table_html(frame, formats)}<figcaption>{label(caption)}</figcaption>"
    folded = f'<details class="ld-fold"><summary>{label(fold)}</summary>'
    return f"{folded}<figure>{shown}</figure></details>" if fold else f"<figure>{shown}</figure>"


def _by_text(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its keys as text, which is how a CSV file holds them."""
    keys = frame.index.to_frame().map(lambda k: f"{k:.10g}" if isinstance(k, float) else str(k))
    return frame.set_axis(pd.MultiIndex.from_frame(keys))
