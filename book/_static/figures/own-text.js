// Chapter 15's figure, which adds a text of the reader's to the curves of helpers/show/own_text.py.
// The text goes to a worker in this tab, and nowhere else: not even into the page's address.
"use strict";
class OwnText extends Figure {
  static MOST_BYTES = 10_000_000;
  static COLOR = "#d55e00";
  static FORM = `<div class="ld-drop">
    <textarea rows="2" aria-label="Your text" spellcheck="false" autocomplete="off"
      placeholder="Drop plain text files here, or paste a text. Up to 10 MB."></textarea>
    <button type="button">Choose files</button><input type="file" multiple hidden>
    <progress max="1" aria-label="Progress" hidden></progress>
    <div role="status"></div>
  </div>`;

  constructor(element) {
    super(element);
    this.carried = new Carried(element);
    element.insertAdjacentHTML("afterbegin", OwnText.FORM);
    const [area, button, chooser, bar, status] = element.firstChild.children;
    Object.assign(this, { area, bar, status, files: [] });

    button.addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
      this.take([...chooser.files]);
      chooser.value = ""; // so that the same file can be chosen again
    });
    element.addEventListener("dragover", (event) => event.preventDefault());
    element.addEventListener("drop", (event) => this.receive(event, event.dataTransfer));
    area.addEventListener("paste", (event) => this.receive(event, event.clipboardData));
    area.addEventListener("input", () => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.take(area.value ? [new Blob([area.value])] : []), 600);
    });
  }

  // A novel in the box would stall the page, so what is pasted or dropped never goes into it.
  receive(event, transfer) {
    event.preventDefault();
    clearTimeout(this.typing);
    this.area.value = "";
    this.take(transfer.files.length ? [...transfer.files] : [new Blob([transfer.getData("text")])]);
  }

  take(files) {
    this.worker?.terminate();
    this.files = files;
    this.queue.then(() => this.measure()).catch((error) => this.fail(error));
  }

  changed(message) {
    super.changed(message);
    if (this.files.length && this.counted !== this.words) this.take(this.files);
  }

  restore() {
    super.restore();
    if (this.files.length && this.counted !== this.words) this.take(this.files);
  }

  async use(tool) {
    if (tool === "Reset") {
      this.area.value = "";
      this.take([]);
    }
    return super.use(tool);
  }

  control(key) {
    return this.controls.find((control) => control.key === key);
  }

  get words() {
    return this.control("words").value;
  }

  async measure() {
    const { files, words } = this;
    this.counted = words;
    if (!files.length) return this.finish(null, "");
    const size = files.reduce((sum, file) => sum + file.size, 0);
    if (size > OwnText.MOST_BYTES) {
      const problem = `That is ${(Math.ceil(size / 1e5) / 10).toFixed(1)} MB, and this page takes 10 MB.`;
      return this.refuse({ problem });
    }
    this.finish(null, "Reading your text…");
    Object.assign(this.bar, { hidden: false, value: 0 });

    // A page that is opened from a disk cannot start a worker from a file, but can from a Blob.
    const [about, { worker }] = await Promise.all([this.carried.about(), this.carried.part(0)]);
    if (files !== this.files || words !== this.words) return; // the reader has gone on
    this.program ??= URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
    this.worker?.terminate();
    this.worker = new Worker(this.program);
    this.worker.onerror = () => this.refuse({ problem: "This page could not read that." });
    this.worker.onmessage = ({ data }) => {
      if (data.problem) this.refuse(data);
      else if (data.curve) this.accept(data);
      else this.bar.value = data.progress;
    };
    this.worker.postMessage({ files, words, ...about });
  }

  accept(result) {
    const size = `${Answers.whole(result.tokens)} words`;
    if (result.curve.some(({ negative }) => negative)) {
      const { length } = this.files;
      const name = length > 1 ? `${length} files` : (this.files[0].name ?? "your text");
      return this.finish(result, `Read ${name}: ${size}.`);
    }
    const advice = "Try 20,000 words or more of running prose.";
    this.finish(null, `Too little text: in ${size}, no pattern stands clear of noise. ${advice}`);
  }

  // Say what is wrong, and give the command that reads more than a page does.
  refuse({ problem, options = "" }) {
    this.finish(null, `${problem} The book's command reads larger texts, and more formats:`);
    const plain = ({ name = "" }) => (/^\w[\w.-]*$/.test(name) ? name : "YOUR_FILE");
    const names = this.files.length > 3 ? "YOUR_FOLDER" : this.files.map(plain).join(" ");
    const textContent = `latent-discourse audit ${names} ${options}--html report.html`;
    this.status.append(Object.assign(document.createElement("code"), { textContent }));
  }

  finish(result, message) {
    this.result = result;
    this.status.textContent = message;
    this.bar.hidden = true;
    this.wanted = true;
    this.resets++; // the controls have not moved, but the picture must be drawn again
    this.redraw();
  }

  state(ink) {
    const state = super.state(ink);
    if (!this.result) return state;
    ["negative", "order"].forEach((measure, place) => {
      const { data } = state.plots[place];
      const estimates = this.result.curve.map((band) => band[measure] ?? [NaN, NaN, NaN]);
      data.push(OwnText.curveLike(data[0], estimates));
    });
    return { plots: state.plots, readout: this.pairs() };
  }

  static curveLike(ours, estimates) {
    const color = OwnText.COLOR;
    const array = estimates.map(([value, , high]) => high - value);
    const arrayminus = estimates.map(([value, low]) => value - low);
    return {
      ...ours,
      name: "your text",
      y: estimates.map(([value]) => value),
      line: { ...ours.line, color, dash: "dash" },
      error_y: { ...ours.error_y, color, array, arrayminus },
    };
  }

  pairs() {
    const { index, text } = this.control("distance");
    const { negative, opposites, oneWay } = this.result.curve[index];
    const { whole, sentences } = Answers;
    const place = `In your text (${whole(this.result.tokens)} words), at distance ${text}`;
    if (!negative) return sentences(`${place}, there is too little text to tell a pattern from noise.`);
    const attracting = opposites.map((pair) => pair.join(" + "));
    const ordered = oneWay.map(([a, b, so, not]) => `“${a} ${b}” ${whole(so)} to ${whole(not)}`);
    return sentences(
      `${place}, opposites that attract: ${attracting.join(", ") || "none for sure"}.`,
      `Pairs that prefer one order: ${ordered.join("; ") || "none for sure"}.`,
    );
  }
}

for (const data of document.querySelectorAll(".ld-data[data-script=own_text]")) {
  new OwnText(data.parentElement);
}
