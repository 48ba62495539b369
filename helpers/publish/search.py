"""Make the paper's numbered items easy to find. ``book/_static/search.js`` is the other half."""

import json
import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

KINDS = "Lemma|Theorem|Corollary|Proposition|Assumption|Table|Figure|[Ff]ootnote|Eq"
MENTION = re.compile(rf"\b({KINDS})s?\.?\s(\d+(?:(?:,|\sand)\s\d+\b)*)(?!\d|\.\d)")


def mentioned(text: str) -> list[str]:
    """The labels of the items that a text names: "Eqs. 4 and 9" gives ``eq-4`` and ``eq-9``."""
    found = MENTION.findall(text)
    return [f"{kind.lower()}-{n}" for kind, numbers in found for n in re.findall(r"\d+", numbers)]


def note_items(app: Sphinx, tree: nodes.document) -> None:
    """Remember where a page labels each item, or else first names it."""
    anchors: dict[str, str] = {}
    for text in tree.findall(nodes.Text):
        for item in mentioned(text):
            holder = text.parent
            while not holder["ids"] and holder.parent:
                holder = holder.parent
            anchors.setdefault(item, "".join(holder["ids"][:1]))
    labels = filter(re.compile(rf"({KINDS.lower()})-\d+").fullmatch, tree.ids)
    _items_by_page(app)[app.env.docname] = anchors | {label: label for label in labels}


def list_items(app: Sphinx, page: str, *_: Any) -> None:
    """Tell the search page where the items are.

    Sphinx's own index drops numbers, and forgets the entries of a page that it does not redo.
    """
    if page != "search":
        return
    places: dict[str, dict[str, str]] = {}
    for name in sorted(app.env.all_docs, key=lambda name: (name.startswith("book/"), name)):
        for item, anchor in _items_by_page(app)[name].items():
            places.setdefault(item, {})[name] = anchor
    app.add_js_file(None, body=f"const PLACES = {json.dumps(places)};")
    app.add_js_file("search.js", loading_method="defer")


def _items_by_page(app: Sphinx) -> Any:
    """Kept in Sphinx's environment, which lasts from one build to the next."""
    return vars(app.env).setdefault("items_by_page", {})
