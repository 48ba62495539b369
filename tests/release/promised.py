"""The names on the API page, with their arguments. Run it to pin them for a release."""

import inspect
import json
import pkgutil
import re
from pathlib import Path

from helpers._io.files import BOOK_ROOT

PINNED = Path(__file__).with_name("names.json")
DIRECTIVE = re.compile(r"\.\. auto\w+:: ([\w.]+)(?:\(\))?\n((?: +:.*\n)*)")


def names_on_the_api_page():
    for name, options in DIRECTIVE.findall((BOOK_ROOT / "book/api.md").read_text("utf-8")):
        holder = pkgutil.resolve_name(name)
        if not inspect.ismodule(holder):
            yield name
        listed = dict(re.findall(r":([\w-]+): *(.*)", options))
        if "members" in listed:
            public = getattr(holder, "__all__", None) or [n for n in vars(holder) if n[0] != "_"]
            members = listed["members"].split(", ") if listed["members"] else public
            yield from (f"{name}.{m}" for m in members if m != listed.get("exclude-members"))


def arguments(name):
    """Each argument's name, kind and default, or None for what is not called with arguments."""
    found = pkgutil.resolve_name(name)
    if not inspect.isfunction(found) and name not in ("helpers.Vectors", "helpers.Study"):
        return None
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(found).parameters.values()
    ]


if __name__ == "__main__":
    rows = (f'"{name}": {json.dumps(arguments(name))}' for name in sorted(names_on_the_api_page()))
    PINNED.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")
