// A figure with boxes for words: the page's half of helpers/show/boxes.py.
"use strict";

// What `data_element` packed. A part is loaded once, and only when it is asked for.
class Carried {
  static loaded = new Map(); // by file, since two figures may share one

  constructor(figure) {
    this.element = figure.querySelector(".ld-data");
    this.files = [...this.element.querySelectorAll("data")].map(({ value }) => value);
  }

  static opened({ top, pieces }) {
    return Packing.expand(top, pieces);
  }

  about() {
    return (this.unpacked ??= Packing.unpack(this.element).then(Carried.opened));
  }

  async part(place) {
    const file = this.files[place];
    if (!Carried.loaded.has(file)) {
      const text = Packing.load(file).then(Packing.inflate);
      Carried.loaded.set(file, text.then(JSON.parse).then(Carried.opened));
    }
    try {
      return await Carried.loaded.get(file);
    } catch (error) {
      Carried.loaded.delete(file); // the next word tries again
      throw error;
    }
  }
}

// The tables of `word_figure`. Part 0 has the rare words, and each later part some rows.
class WordTables {
  constructor(carried, { rows, settings }, words) {
    Object.assign(this, { carried, rows, settings, words });
  }

  // A word's row of each table, by the table's name.
  async row(word) {
    const part = await this.carried.part(1 + Math.floor(word / this.rows));
    const rowOf = ([name, table]) => [name, WordTables.cut(table, word % this.rows)];
    return Object.fromEntries(Object.entries(part).map(rowOf));
  }

  // A sparse row is a Map from columns to entries.
  static cut(table, row) {
    if (!table.starts) return table[row];
    const entries = new Map();
    for (let k = table.starts[row]; k < table.starts[row + 1]; k++) {
      entries.set(table.at[k], table.values[k]);
    }
    return entries;
  }

  // Every row of a dense table.
  async whole(name) {
    const parts = this.carried.files.slice(1).map((_, k) => this.carried.part(k + 1));
    return (await Promise.all(parts)).flatMap((part) => part[name]);
  }

  async isRare(word) {
    const add = (total, byte) => (total * 65_599 + byte) % 16_777_213; // as in `fingerprint`
    const { rare } = await this.carried.part(0);
    const spellings = [word, WordBox.folded(word)];
    return spellings.some((text) => rare.includes(new TextEncoder().encode(text).reduce(add, 0)));
  }
}

class Lookup extends Figure {
  // Python drew the opening words. For any others, answers.js fills that drawing in.
  async state(ink) {
    const state = super.state(ink);
    const boxes = this.controls.filter(({ typed }) => typed);
    if (!boxes.some(({ moved }) => moved)) return state;

    // The reader may go on typing while the tables load.
    const given = Object.fromEntries(this.controls.map((c) => [c.key, c.typed ? c.index : c.value]));
    const unknown = boxes.filter(({ index }) => index < 0).map((box) => [box.text, box.near()]);
    const carried = (this.carried ??= new Carried(this.element));
    try {
      const tables = new WordTables(carried, await carried.about(), boxes[0].texts);
      if (!unknown.length) return await Answers[carried.element.dataset.script](state, given, tables);
      const refusals = [...new Map(unknown)].map((box) => Lookup.refusal(...box, tables));
      return Answers.only(...(await Promise.all(refusals)));
    } catch (error) {
      if (error instanceof Error) throw error; // a file that fails to load gives an Event
      return Answers.only("The numbers for these words could not be loaded.");
    }
  }

  static async refusal(word, near, tables) {
    if (!word) return "Type a word in each box.";
    const known = `This figure knows only the ${Answers.whole(tables.words.length)} commonest words.`;
    if (await tables.isRare(word)) return `“${word}” is too rare. ${known}`;
    return `“${word}” is not in the vocabulary. Near it: ${near.join(", ")}.`;
  }
}

for (const data of document.querySelectorAll(".ld-data")) {
  if (data.dataset.script in Answers) new Lookup(data.parentElement);
}
