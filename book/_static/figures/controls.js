// One control of a figure: a slider with a box to type in, buttons, a menu, or a box for a word.
"use strict";
class Control {
  // `tell(message)` is called whenever the reader acts, with "" if there is nothing to explain.
  constructor(element, { key, texts, start, exact, named }, tell) {
    Object.assign(this, { key, texts, start, exact });
    this.name = element.firstChild.textContent;
    this.build(element, named);
    this.bands = texts.map((text) => text.split("–").map(Control.parse)); // "5–8", or one number
    this.numbers = this.bands.flat();
    this.pick(start);

    const picked = (index) => {
      this.pick(index);
      tell("");
    };
    this.range?.addEventListener("input", () => picked(+this.range.value));
    this.menu?.addEventListener("input", () => picked(this.menu.selectedIndex));
    this.buttons.forEach((button, k) => button.addEventListener("click", () => picked(k)));
    const typed = () => tell(this.enter(this.box.value));
    this.box?.addEventListener("change", typed);
    this.box?.addEventListener("keyup", ({ key }) => {
      if (key === "Enter" && this.box.value !== this.text) typed(); // Lab cancels Enter's "change"
    });
    if (this.range && Math.min(...this.numbers) >= 0) this.box.inputMode = "decimal";
  }

  build(element, named) {
    const { texts, name: ariaLabel } = this;
    const add = (parent, tag, properties) =>
      parent.appendChild(Object.assign(document.createElement(tag), properties));
    this.buttons = [];
    if (!named) {
      this.range = add(element, "input", { type: "range", max: texts.length - 1, ariaLabel });
      this.box = add(element, "input", { type: "text", autocomplete: "off", ariaLabel });
    } else if (texts.join("....").length <= 40) { // they fit one line of a phone
      const row = add(element, "div", { role: "group", ariaLabel });
      this.buttons = texts.map((textContent) => add(row, "button", { textContent }));
    } else if (texts.length > 100) {
      const plain = { autocomplete: "off", autocapitalize: "none", spellcheck: false };
      this.box = add(element, "input", { type: "search", ariaLabel, ...plain });
    } else {
      this.menu = add(element, "select", { ariaLabel });
      this.menu.append(...texts.map((text) => new Option(text)));
    }
  }

  // A comma groups thousands, as in 30,000. Anywhere else it is a decimal point.
  static parse(typed) {
    let text = typed.trim().replaceAll("−", "-").replace(/∞|^inf$/i, "Infinity");
    const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
    text = grouped ? text.replaceAll(",", "") : text.replace(",", ".");
    return /^[-+]?(Infinity|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)$/i.test(text) ? Number(text) : NaN;
  }

  pick(index, text = this.texts[index]) {
    Object.assign(this, { index, text, value: Control.parse(text) });
    if (this.menu) this.menu.selectedIndex = index;
    this.buttons.forEach((button, k) => button.setAttribute("aria-pressed", k === index));
    if (this.box) this.box.value = text;
    if (!this.range) return;
    this.range.value = index;
    this.range.setAttribute("aria-valuetext", text);
  }

  // Take text from the box or from the address. Returns what the reader should be told.
  enter(text) {
    const band = text.trim().replace(/(\d)\s*(?:[-–—−]|to)\s*(?=\d)/, "$1–"); // no keyboard has "–"
    const index = Math.max(this.texts.indexOf(text), this.range ? this.texts.indexOf(band) : -1);
    if (index >= 0) {
      this.pick(index);
      return "";
    }
    if (!this.box) return `${this.name}: there is no such choice.`;
    if (!this.range) return this.enterWord(text.trim().normalize());
    const number = Control.parse(text);
    const [low, high] = [Math.min(...this.numbers), Math.max(...this.numbers)];
    if (!(low <= number && number <= high)) {
      this.pick(this.index, this.text);
      const ends = this.texts.flatMap((text) => text.split("–"));
      const [from, to] = [low, high].map((end) => ends[this.numbers.indexOf(end)]);
      return `${this.name}: type a number from ${from} to ${to}.`;
    }
    const gap = ([from, to = from]) => (number < from ? from - number : number > to ? number - to : 0);
    const gaps = this.bands.map(gap);
    const nearest = gaps.indexOf(Math.min(...gaps));
    this.pick(nearest, this.exact ? String(number) : undefined);
    const found = this.exact || gaps[nearest] === 0;
    return found ? "" : `${this.name}: the nearest value computed is ${this.text}.`;
  }

  enterWord(word) {
    const index = [word, word.toLowerCase()].map((w) => this.texts.indexOf(w)).find((k) => k >= 0);
    this.pick(index ?? this.index);
    if (index !== undefined || !word) return "";
    const typed = word.toLowerCase().slice(0, 40);
    const ranked = this.texts.map((text) => [Control.edits(typed, text.toLowerCase()), text]);
    const near = ranked.sort(([a], [b]) => a - b).slice(0, 5); // among equals, the commonest first
    return `“${word}” is not in the vocabulary. Near it: ${near.map(([, w]) => w).join(", ")}.`;
  }

  // Levenshtein's distance.
  static edits(a, b) {
    let row = Array.from({ length: b.length + 1 }, (_, j) => j);
    for (let i = 0; i < a.length; i++) {
      const next = [i + 1];
      for (let j = 0; j < b.length; j++) {
        next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] !== b[j])));
      }
      row = next;
    }
    return row[b.length];
  }

  get moved() {
    return this.text !== this.texts[this.start];
  }
}
