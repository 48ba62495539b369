"""The Sphinx extension: scripts for figures, and directives that quote the chapters' results."""

import json
import re
import shutil
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any, cast

import pandas as pd
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective, SphinxRole

from helpers.publish.search import list_items, mentioned, note_items
from helpers.publish.sources import REPORT
from helpers.show.markup import escaped, label, pandas_html
from helpers.show.packing import packed_plotly
from helpers.show.page import SCRIPTS

PART = '(<template><script type="application/gzip">(.*?)</script></template>)'
VERDICT = re.compile('(?s)<div class="ld-verdict" id="(.+?)">.*?(?=</div>)')


def _report(env: BuildEnvironment) -> Any:
    return json.loads(Path(env.srcdir, REPORT).read_text("utf-8"))


def _records(env: BuildEnvironment, kind: str) -> dict[str, dict[str, Any]]:
    """What the chapters recorded of one kind, by name."""
    return {
        record[kind]: record | {"address": notebook["address"]}
        for notebook in _report(env)["chapters"].values()
        for record in notebook["records"]
        if kind in record
    }


def _root(page: str) -> str:
    """The way from a page up to the site's root."""
    return "../" * page.count("/")


def _link(record: dict[str, Any], page: str) -> str:
    """A link from a page to the place that gives a verdict or an erratum."""
    address = f"{_root(page)}{record['address']}.html#{record.get('erratum') or record['anchor']}"
    return f'<a href="{address}">{label(record.get("title") or record["verdict"])}</a>'


def _cross_links(env: BuildEnvironment, page: str) -> dict[str, list[str]]:
    """By anchor, the links from each erratum to its verdicts, and from each verdict to its errata.

    An erratum's verdicts are those that its title names, and those that _config.yml adds.
    """
    verdicts, links = _records(env, "verdict"), defaultdict(list)
    for name, erratum in _records(env, "erratum").items():
        named = [f"verdict-{item}" for item in mentioned(erratum["title"])]
        for item, verdict in verdicts.items():
            if verdict["anchor"] in named or item in env.config.erratum_verdicts.get(name, ()):
                links[name].append(_link(verdict, page))
                links[verdict["anchor"]].append(_link(erratum, page))
    return links


def _errata_list(links: list[str]) -> str:
    return f'<ul class="ld-errata"><li>{"<li>".join(links)}</ul>' if links else ""


def _raw(markup: str) -> list[nodes.Node]:
    return [nodes.raw("", markup, format="html")]


def _table(heads: list[str], rows: list[list[str]], kind: str = "ld-build") -> list[nodes.Node]:
    table = pandas_html(pd.DataFrame(rows, columns=heads))
    return _raw(f'<div class="ld {kind} tex2jax_ignore mathjax_ignore">{table}</div>')


class ChapterFigure(SphinxDirective):
    """``{chapter-figure} name`` repeats the figure that a chapter showed under that name."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        if not (record := _records(self.env, "figure").get(self.arguments[0])):
            raise self.error(f"No chapter shows a figure named {self.arguments[0]}.")
        return _raw(record["html"])


class Verdicts(SphinxDirective):
    """``{verdicts} pattern`` tabulates the verdicts whose names match, by their numbers."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        verdicts = _records(self.env, "verdict")
        if not (found := [r for k, r in verdicts.items() if re.match(self.arguments[0], k)]):
            raise self.error(f"No chapter gives a verdict on {self.arguments[0]}.")
        found.sort(key=lambda r: [int(n) for n in re.findall(r"\d+", r["verdict"])])
        page = self.env.docname
        links, rows = _cross_links(self.env, page), []
        for r in found:
            reason = label(r["finding"]) + r["folded"] + _errata_list(links[r["anchor"]])
            rows.append([_link(r, page) + r["badge"], label(r["claim"]), reason])
        return _table(["Item", "Claim or question", "Reason"], rows, "ld-verdicts")


class Errata(SphinxDirective):
    """``{errata}`` lists the record's notes of the class ``erratum``, and their verdicts."""

    def run(self) -> list[nodes.Node]:
        page = self.env.docname
        links = _cross_links(self.env, page)
        errata = _records(self.env, "erratum").items()
        rows = [[_link(erratum, page), ", ".join(links[name])] for name, erratum in errata]
        return _table(["Erratum", "Verdict"], rows, "ld-list")


class BuildTable(SphinxDirective):
    """``{build-table} versions`` or ``{build-table} times``."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        report = _report(self.env)
        if self.arguments[0] == "versions":
            return _table(["", "version"], [list(item) for item in report["versions"].items()])
        times = {name: chapter["seconds"] for name, chapter in report["chapters"].items()}
        times["all, side by side"] = report["seconds"]
        return _table(["", "seconds"], [[name, f"{time:.0f}"] for name, time in times.items()])


class Run(SphinxRole):
    """``{run}`tokens``` is a fact about this build, and ``{run}`Table 4``` a verdict's finding."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        report = _report(self.env)
        if self.text in report:
            value = report[self.text]
            text = f"{value:,}" if isinstance(value, int) else escaped(value or "none")
        elif record := _records(self.env, "verdict").get(self.text):
            text = label(record["finding"])
        else:
            return [], [self.inliner.reporter.error(f"No result {self.text!r}.", line=self.lineno)]
        return _raw(text), []


def _insist_on_our_command(app: Sphinx, _: Any) -> None:
    if not Path(app.srcdir, REPORT).exists():
        raise SystemExit("The notebooks must run first: use `latent-discourse build`.")


def _lighten(app: Sphinx, error: Exception | None) -> None:
    """Ship plotly compressed, and icons once: the theme has them as a font too."""
    if error is None:
        _ship(Path(app.outdir, "_static/figures/plotly.js"), packed_plotly())
        Path(app.outdir, "_static/scripts/fontawesome.js").write_text("")


def _tie_punctuation(app: Sphinx, tree: nodes.document, page: str) -> None:
    """A browser may break a line after a formula, and so start the next one with a full stop."""
    for formula in list(tree.findall(nodes.math)):
        parent, at = formula.parent, formula.parent.index(formula)
        after = parent[at + 1] if at + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and (marks := re.match(r"[.,;:?!)]+", after)):
            tied = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["ld-tied"])
            parent[at : at + 2] = [tied, nodes.Text(after[marks.end() :])]


def _link_boxes(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Link a labelled box to itself, like a heading, and errata and verdicts to each other."""
    links = _cross_links(app.env, page)
    for box in tree.findall(nodes.admonition):
        for name in box["ids"][:1]:
            link = f'<a class="headerlink" href="#{name}" title="Link to this box">#</a>'
            cast(nodes.Element, box[0]).extend(_raw(link))
            if links[name]:
                box += _raw(f"<p>See the verdict on {', '.join(links[name])}.</p>")
    for output in tree.findall(nodes.raw):
        markup = VERDICT.sub(lambda box: box[0] + _errata_list(links[box[1]]), output.astext())
        output[:] = [nodes.Text(markup)]


def _choose_scripts(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    # The theme lists Thebe's settings twice, which is an error in the console. We do not use it.
    scripts = context["script_files"]
    scripts[:] = [s for s in scripts if "thebe" not in f"{s.filename}{s.attributes}".lower()]
    if 'class="ld ' in context.get("body", ""):
        for name in [*SCRIPTS, "tables"]:  # at 400, they come before MathJax
            app.add_js_file(f"figures/{name}.js", loading_method="defer", priority=400)
    # Each part of a figure's data gets a file of its own, to be loaded when it is needed.
    shutil.rmtree(Path(app.outdir, "_parts", page), ignore_errors=True)
    for whole, packed in re.findall(PART, context.get("body", "")):
        name = f"_parts/{page}/part-{zlib.crc32(packed.encode())}.js"
        _ship(Path(app.outdir, name), packed)
        pointer = f'<data value="../../{name}"></data>'  # from the folder of the scripts
        context["body"] = context["body"].replace(whole, pointer)


def _ship(path: Path, packed: str) -> None:
    """Write data as a script, which is all that a page on a disk can load."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'document.currentScript.packed = "{packed}";')


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx's entry point."""
    app.add_config_value("erratum_verdicts", {}, "env")
    app.add_directive("chapter-figure", ChapterFigure)
    app.add_directive("verdicts", Verdicts)
    app.add_directive("errata", Errata)
    app.add_directive("build-table", BuildTable)
    app.add_role("run", Run())
    app.connect("config-inited", _insist_on_our_command)
    app.connect("build-finished", _lighten)
    app.connect("doctree-read", note_items, priority=900)
    app.connect("doctree-resolved", _link_boxes)
    app.connect("doctree-resolved", _tie_punctuation)
    app.connect("html-page-context", list_items)
    app.connect("html-page-context", _choose_scripts, priority=900)
    return {"parallel_read_safe": False}
