// A figure as a file: its picture on white, or its numbers.
"use strict";
const Saving = (() => {
  const [WIDTH, TITLE, LINE] = [560, 30, 19];
  const HEADS = ["panel", "series", "x axis", "y axis", "x", "y", "z", "label"];
  const ERRORS = ["x low", "x high", "y low", "y high"];

  // The text of markup in which every word was escaped. A subscript goes back to Z_c.
  function plain(markup = "") {
    const holder = document.createElement("template");
    holder.innerHTML = markup.replaceAll("<sub>", "_").replaceAll("<br>", " ");
    return holder.content.textContent;
  }

  function element(name, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    made.append(...children);
    return made;
  }

  // The readout's paragraphs and table rows, broken into lines of at most `length` characters.
  function linesOf(readout, length) {
    const spaced = readout.replace(/\s+/g, " ").replace(/<\/t[dh]>/g, "$& · ");
    const rows = spaced.split(/<\/(?:p|tr|li|div)>/).map((row) => plain(row).replace(/\s+/g, " "));
    const broken = new RegExp(`\\S.{0,${length - 1}}(?=\\s|$)|\\S{${length}}`, "g");
    return rows.flatMap((row) => row.replace(/ · $/, "").match(broken) ?? []);
  }

  // The panels side by side, each under its title, above the readout and the settings.
  async function svg({ plots, readout = "" }, controls = []) {
    const width = WIDTH * plots.length;
    const settings = element("text", {}, controls.map(({ name, text }) => `${name}: ${text}`).join("; "));
    const lines = linesOf(`${readout}</p>${settings.innerHTML}`, Math.floor((width - 24) / 7));
    const top = plots.some(({ layout }) => layout.meta) ? TITLE : 8;
    const foot = top + Math.max(...plots.map(({ layout }) => layout.height));
    const height = foot + LINE * lines.length + 10;
    const font = { "font-family": "sans-serif", "font-size": 13, fill: "#222222" };
    const sheet = element("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
    sheet.append(element("rect", { width, height, fill: "white" }));
    for (const [k, plot] of plots.entries()) {
      const size = { width: WIDTH, height: plot.layout.height };
      const text = await Plotly.toImage(plot, { format: "svg", imageDataOnly: true, ...size });
      const panel = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
      const centred = { x: (k + 0.5) * WIDTH, y: 20, "text-anchor": "middle" };
      sheet.append(element("text", { ...font, ...centred }, plain(plot.layout.meta)));
      sheet.append(element("g", { transform: `translate(${k * WIDTH} ${top})` }, panel));
    }
    for (const [k, line] of lines.entries()) {
      sheet.append(element("text", { ...font, x: 12, y: foot + LINE * (k + 1) }, line));
    }
    return new Blob([new XMLSerializer().serializeToString(sheet)], { type: "image/svg+xml" });
  }

  async function canvasOf(state, controls) {
    const image = new Image();
    const source = await (await svg(state, controls)).text();
    image.src = `data:image/svg+xml,${encodeURIComponent(source)}`;
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
    const size = { width: 2 * image.width, height: 2 * image.height };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas;
  }

  async function png(state, controls) {
    const canvas = await canvasOf(state, controls);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  // A spreadsheet would run a word such as =1+1, unless an apostrophe leads it.
  function cell(value = "") {
    if (Number.isNaN(value)) return "";
    if (typeof value === "number") return Number.isInteger(value) ? value : +value.toPrecision(7);
    const text = (value ?? "").replace(/^(?=\s*[=+\-@]|[\t\r])/, "'");
    return `"${text.replaceAll('"', '""')}"`;
  }

  // A row for each point of a trace, or for each cell of its grid.
  function pointsOf(trace) {
    const { x, y, z, surfacecolor } = trace;
    const label = trace.text ?? trace.hovertext;
    const isList = (values) => typeof values === "object" && values !== null;
    if (isList(z?.[0])) {
      const at = (values, i, j, k) => (isList(values?.[0]) ? values[i][j] : (values?.[k] ?? k));
      const row = (i, j) => [at(x, i, j, j), at(y, i, j, i), z[i][j], surfacecolor?.[i][j]];
      return z.flatMap((values, i) => Array.from(values, (_, j) => row(i, j)));
    }
    const ends = (values, bar, k) =>
      bar?.array
        ? [values[k] - (bar.arrayminus ?? bar.array)[k], values[k] + bar.array[k]]
        : [undefined, undefined];
    return Array.from(x ?? y ?? [], (_, k) => [
      ...[x?.[k], y?.[k], z?.[k], isList(label) ? label[k] : label],
      ...ends(x, trace.error_x, k),
      ...ends(y, trace.error_y, k),
    ]);
  }

  function csv({ plots }, controls) {
    const rows = [[...controls.map(({ name }) => name), ...HEADS, ...ERRORS]];
    const settings = controls.map(({ text, value }) => (Number.isNaN(value) ? text : value));
    const read = (value) => (typeof value === "string" ? plain(value) : value);
    for (const [k, { data, layout }] of plots.entries()) {
      const axes = ["xaxis", "yaxis"].map((axis) => (layout.scene ?? layout)[axis]?.title?.text);
      for (const [n, trace] of data.entries()) {
        const about = [layout.meta || k + 1, trace.name || `${trace.type} ${n + 1}`, ...axes];
        const start = [...settings, ...about.map(read)];
        for (const point of pointsOf(trace)) rows.push([...start, ...point.map(read)]);
      }
    }
    return sheet(rows);
  }

  function sheet(rows) {
    const lines = rows.map((row) => rows[0].map((_, k) => cell(row[k])).join());
    return new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" });
  }

  function offer(blob, download) {
    const href = URL.createObjectURL(blob);
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async function save(kind, name, state, controls) {
    offer(await { png, svg, csv }[kind](state, controls), `${name}.${kind}`);
  }

  function addButton(holder, name, onclick) {
    const button = document.createElement("button");
    holder.append(Object.assign(button, { name, textContent: name, onclick }));
  }

  return { WIDTH, plain, canvasOf, sheet, offer, save, addButton };
})();
