// Keeps each figure's settings in the page's address, as in ?variation.eta=0.0355#variation.
"use strict";
const Address = {
  // Returns what the reader should be told about settings that could not be taken as they were.
  restore(id, controls) {
    const query = new URLSearchParams(location.search);
    controls.forEach((control) => control.pick(control.start));
    const given = controls.filter(({ key }) => query.has(`${id}.${key}`));
    return given.map((c) => c.enter(query.get(`${id}.${c.key}`))).join(" ").trim();
  },

  // How the reader has turned each 3D panel: by its place, plotly's `eye` and `up`.
  views(id) {
    const views = {};
    for (const text of new URLSearchParams(location.search).getAll(`${id}-view`)) {
      const [place, ...numbers] = text.split("_").map(Number);
      const point = ([x, y, z]) => ({ x, y, z });
      if (numbers.length !== 6 || !numbers.every(Number.isFinite)) continue;
      views[place] = { eye: point(numbers), up: point(numbers.slice(3)) };
    }
    return views;
  },

  keep(id, controls, views = {}) {
    const url = new URL(location.href);
    for (const { key, text, moved } of controls) {
      if (moved) url.searchParams.set(`${id}.${key}`, text);
      else url.searchParams.delete(`${id}.${key}`);
    }
    url.searchParams.delete(`${id}-view`);
    for (const [place, { eye, up }] of Object.entries(views)) {
      const numbers = [eye, up].flatMap(({ x, y, z }) => [x, y, z]).map((n) => +n.toFixed(3));
      url.searchParams.append(`${id}-view`, [place, ...numbers].join("_"));
    }
    url.hash = id;
    history.replaceState(history.state, "", url);
  },
};
