"""Read the states that a page carries for its figures, and see which have nothing to show."""

import base64
import gzip
import json
import re
from functools import cache

import numpy as np


def figures_in(page):
    """For each figure of a page's HTML: the start of its caption, and its states."""
    pattern = r'(?s)<figure class="ld-figure.*?<figcaption>(.*?)</figcaption>(.*?</script>)'
    return [(text[:60], states_of(pieces_in(data))) for text, data in re.findall(pattern, page)]


def pieces_in(markup):
    return json.loads(gzip.decompress(base64.b64decode(re.search('gzip">(.*?)<', markup)[1])))


def states_of(data):
    @cache
    def piece(k):
        value = data["pieces"][k]
        if isinstance(value, dict) and "bdata" in value:
            flat = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
            return flat.reshape([int(size) for size in value["shape"].split(",")])
        if isinstance(value, dict):
            return {key: expand(item) for key, item in value.items()}
        return list(map(expand, value)) if isinstance(value, list) else value

    def expand(value):
        return piece(value[0]) if isinstance(value, list) else value

    return list(map(expand, data["states"]))


def inside(values, axis):
    """Which of a trace's coordinates fall on an axis. Names always do."""
    if any(isinstance(value, str) for value in values):
        return np.ones(len(values), bool)
    with np.errstate(all="ignore"):
        places = np.log10(np.array(values, float)) if axis.get("type") == "log" else values
    places = np.array(places, float)
    if None in (ends := axis.get("range", [None])):
        return np.isfinite(places)
    return (min(ends) <= places) & (places <= max(ends))


def visible(trace, layout):
    """Whether a trace leaves any mark inside its panel."""
    if "z" in trace:
        return bool(np.isfinite(np.array(trace["z"], float)).any())
    on = {}
    for name in "xy":
        axis = layout.get(f"{name}axis{trace.get(f'{name}axis', name)[1:]}", {})
        values = trace.get(name, [0])
        on[name] = inside(values, axis)
        if trace["type"] == "bar" and name == "yx"[trace.get("orientation") == "h"]:
            on[name] = np.nan_to_num(np.array(values, float)) != 0  # it may run off the top
        elif "lines" in trace.get("mode", "") and len(values) == 2 and "range" in axis:
            on[name] = inside(np.linspace(*np.array(values, float), 200), axis)
    if len(on["x"]) != len(on["y"]):
        return bool(on["x"].any() and on["y"].any())
    return bool((on["x"] & on["y"]).any())


def missing(state):
    """What a reader would look for in vain: a whole panel, a legend's entry, a map, a dot."""
    lost = []
    for k, plot in enumerate(state["plots"], 1):
        traces = [t for t in plot["data"] if t.get("visible", True) is True]
        unseen = [t for t in traces if not visible(t, plot["layout"])]
        if len(unseen) == len(traces) and not plot["layout"].get("annotations"):
            lost.append(f"all of panel {k}")
        sought = [t for t in unseen if t["name"] or "z" in t or len(t.get("x", [])) == 1]
        lost += [t["name"] or f"a {t['type']}" for t in sought]
    return lost


def wording(state):
    """A state's sentences and titles, without their numbers."""
    texts = [state["readout"]]
    for plot in state["plots"]:
        texts += [
            plot["layout"]["meta"],
            *(a["text"] for a in plot["layout"].get("annotations", [])),
        ]
    prose = re.sub(r"(?s)<table.*?</table>|<.*?>", " ", ". ".join(texts))
    return set(re.findall(r"[^\W\d_]{2,}", prose.lower()))


def unexplained(states):
    """The states that miss something, and have no word for it that whole states lack.

    A state that the browser computes has no numbers here. ``test_browser.py`` asks the browser.
    """
    lost = [[] if state.get("steps") else missing(state) for state in states]
    whole = [wording(state) for state, gone in zip(states, lost, strict=True) if not gone]
    return {
        k: gone
        for k, (state, gone) in enumerate(zip(states, lost, strict=True))
        if gone and not wording(state) - set().union(*whole)
    }
