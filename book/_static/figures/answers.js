// The twins of the drawings in helpers/show/word_boxes.py and lookup.py, under the same names.
// Each takes Python's state for the opening words, the controls' values, in which a word is its
// row, and the WordTables. It returns the state for those words.
"use strict";
const Answers = (() => {
  const NO_DIRECTION = "A vector of length zero has no neighbours.";

  const escaped = (text) =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const sentences = (...texts) => texts.map((text) => `<p>${escaped(text)}</p>`).join("");
  const only = (...texts) => ({ plots: [], readout: sentences(...texts) });
  const whole = (number) => number.toLocaleString("en", { maximumFractionDigits: 0 });

  const dot = (u, v) => u.reduce((sum, x, k) => sum + x * v[k], 0);
  const plus = (u, v, factor = 1) => u.map((x, k) => x + factor * v[k]);

  function unit(vector) {
    const length = Math.sqrt(dot(vector, vector));
    return Float64Array.from(vector, (x) => (length > 1e-6 ? x / length : 0));
  }

  // Chapter 6

  // The `n` words nearest to a direction, as rows and cosines, leaving out the `barred` rows.
  function around(vectors, direction, barred, n) {
    const cosine = (vector) => dot(vector, direction) / (Math.sqrt(dot(vector, vector)) || 1);
    const all = vectors.map((vector, row) => ({ row, cosine: cosine(vector) }));
    const allowed = all.filter(({ row }) => !barred.includes(row));
    return allowed.sort((a, b) => b.cosine - a.cosine).slice(0, n);
  }

  async function nearest({ plots }, { word }, tables) {
    const vectors = await tables.whole("vector");
    if (!vectors[word].some(Boolean)) return only(NO_DIRECTION);
    const found = around(vectors, unit(vectors[word]), [word], 10);
    const names = found.map(({ row }) => tables.words[row]);
    Object.assign(plots[0].data[0], { x: found.map(({ cosine }) => cosine), y: names.map(escaped) });
    const listed = names.slice(0, 3).join(", ");
    return { plots, readout: sentences(`Nearest to “${tables.words[word]}”: ${listed}.`) };
  }

  async function analogy({ plots }, { a, b, e }, tables) {
    const [vectors, { words }] = [await tables.whole("vector"), tables];
    if (![a, b, e].every((row) => vectors[row].some(Boolean))) return only(NO_DIRECTION);
    const fromA = (row) => plus(unit(vectors[row]), unit(vectors[a]), -1);
    const found = around(vectors, unit(plus(unit(vectors[e]), fromA(b))), [a, b, e], 5);
    const best = found[0].row;

    const along = unit(fromA(b));
    const across = unit(plus(fromA(e), along, -dot(fromA(e), along)));
    const place = (row) => [dot(fromA(row), along), dot(fromA(row), across)];
    const [atA, atB, atE, atBest] = [a, b, e, best].map(place);
    const target = plus(atB, atE);
    const through = (...points) => ({ x: points.map(([x]) => x), y: points.map(([, y]) => y) });
    const named = (...rows) => ({ text: rows.map((row) => escaped(words[row])) });
    const [sides, offset, moved, question, answer] = plots[0].data;
    Object.assign(sides, through(atA, atE, [NaN, NaN], atB, target));
    Object.assign(offset, through(atA, atB));
    Object.assign(moved, through(atE, target));
    Object.assign(question, through(atA, atB, atE), named(a, b, e));
    Object.assign(answer, through(atBest), named(best));

    const scores = found.map(({ row, cosine }) => `${words[row]} ${cosine.toFixed(2)}`);
    const readout = sentences(
      `“${words[a]}” is to “${words[b]}” as “${words[e]}” is to “${words[best]}”.`,
      `Cosines with the target: ${scores.join(", ")}.`,
    );
    return { plots, readout };
  }

  // Chapter 10

  function entry(kind, row, otherRow, column) {
    if (kind === "vectors") return dot(row, otherRow);
    if (!(row instanceof Map)) return row[column];
    return row.get(column) ?? (kind === "logarithms" ? -Infinity : 0);
  }

  // As `number` in helpers/show/markup.py.
  function cell(value, kind) {
    if (Number.isNaN(value)) return "–";
    const isWhole = kind === "counts" || value === 0 || Math.abs(value) >= 100;
    return (isWhole ? whole(value) : value.toPrecision(3)).replace("-", "−");
  }

  async function lookup({ readout }, { first, second }, tables) {
    const [i, j] = [Math.max(first, second), Math.min(first, second)];
    const [mine, other] = await Promise.all([tables.row(i), tables.row(j)]);
    const holder = Object.assign(document.createElement("div"), { innerHTML: readout });
    const cells = holder.querySelectorAll("td");
    tables.settings.kinds.forEach((kind, k) => {
      cells[k].textContent = cell(entry(kind, mine[`column ${k}`], other[`column ${k}`], j), kind);
    });
    return { plots: [], readout: holder.innerHTML };
  }

  // Chapter 12

  // Move the arrows, the circle and the line to these squared lengths and this scalar product.
  function plane(traces, first, second, shared) {
    const [arrow, circle, line, otherArrow, origin] = traces;
    const possible = Math.min(first, second) > 0;
    const [length, radius] = [Math.sqrt(first), Math.sqrt(second)];
    const along = shared / length;
    const cosine = along / radius;
    const exists = possible && Math.abs(cosine) <= 1 + 1e-9;
    const turn = Array.from({ length: 61 }, (_, k) => (Math.PI * k) / 60);
    const onCircle = (coordinate) => turn.map((angle) => radius * coordinate(angle));
    const height = radius * Math.sqrt(Math.max(0, 1 - cosine ** 2));
    Object.assign(arrow, { visible: possible, x: [0, length] });
    Object.assign(circle, { visible: possible, x: onCircle(Math.cos), y: onCircle(Math.sin) });
    Object.assign(line, { visible: possible, x: [along, along] });
    Object.assign(otherArrow, { visible: exists, x: [0, along], y: [0, height] });
    origin.visible = !possible;

    if (!possible) return "At this β a squared length would not be positive.";
    const text = `The cosine would have to be ${cosine.toFixed(2)}.`;
    if (exists) return `${text} Such vectors exist.`;
    return `${text} No angle has that.${-5 <= along && along <= 8 ? "" : " The line is off the chart."}`;
  }

  function tally(names, repeats, meetings) {
    if (names[0] === names[1]) return "A word with itself always obeys Eq. 44.";
    const allowed = Math.floor(2 * Math.sqrt(Math.max(repeats[0], 1) * Math.max(repeats[1], 1)));
    const times = (count) => (count === 1 ? "once" : `${whole(count)} times`);
    return (
      `“${names[0]}” repeats ${times(repeats[0])} and “${names[1]}” ${times(repeats[1])}, ` +
      `so Eq. 44, in which a repeat counts twice, allows ${whole(allowed)} meetings. ` +
      `They meet ${times(meetings)}: the pair ${meetings > allowed ? "fails" : "passes"}.`
    );
  }

  async function two_words({ plots }, { first, second, beta }, tables) {
    const rows = { [first]: await tables.row(first), [second]: await tables.row(second) };
    const count = (i, j) => rows[Math.max(i, j)].counts.get(Math.min(i, j)) ?? 0;
    const chance = (i, j) => tables.settings.total * rows[i].share * rows[j].share;
    const pmi = (i, j) => Math.log(Math.max(count(i, j), i === j ? 2 : 1) / chance(i, j));
    const entries = [pmi(first, first), pmi(second, second), pmi(first, second)];
    const shifted = (shift) => entries.map((value) => value - shift);

    const outcome = plane(plots[0].data, ...shifted(beta));
    const shifts = Array.from({ length: 201 }, (_, k) => k / 10 - 20);
    const x = shifts.filter((shift) => shift < Math.min(entries[0], entries[1]));
    const y = x.map(shifted).map(([one, other, shared]) => shared / Math.sqrt(one * other));
    Object.assign(plots[1].data[0], { x, y });

    const names = [tables.words[first], tables.words[second]];
    const repeats = [count(first, first) / 2, count(second, second) / 2];
    return { plots, readout: sentences(tally(names, repeats, count(first, second)), outcome) };
  }

  // Chapter 13

  async function pair({ plots }, { first, second }, tables) {
    const { words, settings } = tables;
    const tallies = [];
    for (const [k, [i, j]] of [[first, second], [second, first]].entries()) {
      const [{ seen, earlier, reach }, { later }] = await Promise.all([tables.row(i), tables.row(j)]);
      const y = seen.map((row, band) => Math.log((row[j] + 0.5) / (earlier[band] * later[band] + 0.5)));
      const array = reach.map((row) => 2 ** ((row[j] - settings.unit) / settings.steps));
      const curve = plots[0].data[k];
      Object.assign(curve, { y, name: escaped(`${words[i]} … ${words[j]}`) });
      Object.assign(curve.error_y, { array, arrayminus: array });
      tallies.push(`“${words[i]} ${words[j]}” ${whole(seen[0][j])}`);
    }
    return { plots, readout: sentences(`Seen side by side: ${tallies.join(", ")}.`) };
  }

  return { sentences, only, whole, nearest, analogy, lookup, two_words, pair };
})();
