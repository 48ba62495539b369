"""MyST as plain Markdown, which any notebook program can show."""

import functools
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pybtex.database import parse_file
from pybtex.richtext import Text

from helpers._io.files import BOOK_ROOT

CITE = re.compile(r"\{cite:([pt])\}`([^`]+)`")
ROLE = re.compile(r"\{(term|ref|doc)\}`([^`]+?)(?:\s+<([^`]+)>)?`")
LINK = re.compile(r"\[([^][]*)\]\((?!https?:)([\w./#-]+)\)")
CODE_OR_MATHS = re.compile(r"(?s)(`+).+?\1|\$\$.+?\$\$|\$.+?\$")


def blocks(myst: str, link: Callable[[str, str], str], exercises: Iterator[int]) -> list[str]:
    """The paragraphs of a cell.

    ``link(text, target)`` gives the Markdown for a link within the book, and ``exercises`` gives
    the exercises' numbers.
    """
    myst = ROLE.sub(lambda role: f"[{role[2]}]({role[3]})" if _links(role) else role[2], myst)
    myst = CITE.sub(_citation, myst)
    myst = LINK.sub(lambda found: link(found[1], found[2]), myst)
    return _blocks(re.sub(r"(?m)^\((\S+)\)=$", r'<a id="\1"></a>\n', myst), exercises)


def _links(role: re.Match[str]) -> bool:
    return role[1] == "ref" and bool(role[3])


def _blocks(myst: str, exercises: Iterator[int]) -> list[str]:
    found, lines = [], myst.split("\n")
    for token in MarkdownIt().use(dollarmath_plugin).use(colon_fence_plugin).parse(myst):
        if token.info.startswith("{"):
            found.append(_directive(token.info, token.content, exercises))
        elif token.map and token.level == 0:
            text = "\n".join(lines[slice(*token.map)]).rstrip()
            is_quote = token.type == "blockquote_open"
            found.append(_quoted(re.sub(r"(?m)^> ?", "", text)) if is_quote else text)
    return found


def references(myst: str) -> list[str]:
    """A closing section that lists the works cited, if there are any."""
    items = set()
    for key in re.findall(r"[^,\s]+", ",".join(keys for _, keys in CITE.findall(myst))):
        fields = _works()[key].fields
        parts = [fields[name] for name in ("title", "journal", "booktitle") if name in fields]
        items.add(f"- {_authors(key)} ({fields['year']}). {Text.from_latex('. '.join(parts))}.")
    return ["## References", "\n".join(sorted(items))] if items else []


def _directive(info: str, content: str, exercises: Iterator[int]) -> str:
    kind, _, title = info[1:].removeprefix("prf:").partition("}")
    title = title.strip()
    options = re.findall(r"\A(?::[\w-]+:.*\n)*", content)[0]
    body = "\n\n".join(_blocks(content.removeprefix(options), exercises))
    if kind == "exercise":
        return f"### Exercise {next(exercises)}{title and f' ({title})'}\n\n{body}"
    if kind in ("hint", "solution"):
        return _folded(kind.title(), body)
    if kind == "dropdown" or re.search(r"(?m)^:class:.*dropdown", options):
        return _folded(title or kind.title(), body)
    if re.search(r"(?m)^:class:.*erratum", options):
        title = f"⚠ Erratum: {title}"
    anchors = [f'<a id="{name}"></a>' for name in re.findall(r"(?m)^:name: *(\S+)", options)]
    return _quoted(f"{''.join(anchors)}**{title or kind.title()}**\n\n{body}")


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{title} (click to open)</summary>\n\n{body}\n\n</details>"


def _quoted(text: str) -> str:
    """A quote, with each formula on one line: Jupyter would typeset the marks inside one."""
    joined = CODE_OR_MATHS.sub(lambda part: part[0] if part[1] else " ".join(part[0].split()), text)
    return textwrap.indent(joined, "> ", lambda _: True)


def _citation(role: re.Match[str]) -> str:
    form, whole = ("{} ({})", "{}") if role[1] == "t" else ("{}, {}", "({})")
    keys = re.findall(r"[^,\s]+", role[2])
    return whole.format(
        "; ".join(form.format(_authors(k), _works()[k].fields["year"]) for k in keys)
    )


def _authors(key: str) -> str:
    names = [str(Text.from_latex(" ".join(p.last_names))) for p in _works()[key].persons["author"]]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)


@functools.cache
def _works() -> Any:
    return parse_file(BOOK_ROOT / "book" / "references.bib", encoding="utf-8").entries
