// One control of a figure: a slider with a box to type in, buttons, or a menu.
"use strict";
class Control {
  static create(element, about, tell) {
    return new (about.typed ? WordBox : Control)(element, about, tell);
  }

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
    if (!this.range) return `${this.name}: there is no such choice.`;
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

  get moved() {
    return this.text !== this.texts[this.start];
  }
}
