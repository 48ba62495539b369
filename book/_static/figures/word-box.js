// A control in which to type a word. It keeps whatever is typed, known or not.
"use strict";
class WordBox {
  static made = new WeakMap(); // by element

  // `texts` are the known words, commonest first. `tell("")` is called whenever the reader acts.
  constructor(element, { key, texts, start }, tell) {
    Object.assign(this, { element, key, texts, start, typed: true });
    this.name = element.firstChild.textContent;
    this.list = document.createElement("datalist");
    this.list.id = `ld-words-${Math.random().toString(36).slice(2)}`;
    this.box = Object.assign(document.createElement("input"), {
      type: "search",
      ariaLabel: this.name,
      autocomplete: "off",
      autocapitalize: "none",
      spellcheck: false,
    });
    this.box.setAttribute("list", this.list.id);
    element.append(this.box, this.list);
    element.classList.add("ld-word-box");
    WordBox.made.set(element, this);
    this.pick(start);

    const entered = () => tell(this.enter(this.box.value));
    this.box.addEventListener("input", () => this.complete());
    this.box.addEventListener("change", entered);
    this.box.addEventListener("keyup", ({ key }) => {
      if (key === "Enter" && this.box.value !== this.text) entered(); // Lab cancels "change"
    });
  }

  // A word as the tokeniser spells it.
  static folded(word) {
    return word.toLowerCase().replaceAll("’", "'").normalize();
  }

  // An index of −1 stands for a word that is not known.
  pick(index, text = this.texts[index]) {
    Object.assign(this, { index, text, value: NaN });
    this.box.value = text;
    this.box.ariaInvalid = index < 0 && this.texts.length > 1;
  }

  // Take text from the box or from the address. A phrase runs on into the boxes that follow.
  enter(typed) {
    const text = typed.trim();
    const next = WordBox.made.get(this.element.nextElementSibling);
    const [, first, rest] = text.match(/^(\S+)\s+(?:\+\s+)?(.+)$/) ?? [];
    if (next && rest && !this.texts.includes(text)) {
      next.enter(rest);
      return this.enter(first);
    }
    const exact = this.texts.indexOf(text);
    const index = exact >= 0 ? exact : this.texts.indexOf(WordBox.folded(text));
    this.pick(index, this.texts[index] ?? text);
    return "";
  }

  complete() {
    const start = WordBox.folded(this.box.value.trim());
    const found = start ? this.texts.filter((word) => word.toLowerCase().startsWith(start)) : [];
    this.list.replaceChildren(...found.slice(0, 8).map((word) => new Option(word, word)));
  }

  // The five known words that are spelt most like the typed one; among equals, the commonest.
  near() {
    const typed = WordBox.folded(this.text).slice(0, 40);
    const ranked = this.texts.map((word) => [WordBox.edits(typed, word.toLowerCase()), word]);
    return ranked.sort(([a], [b]) => a - b).slice(0, 5).map(([, word]) => word);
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
