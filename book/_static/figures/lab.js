// A figure in a notebook, for helpers/show/widgets.py. The kernel computes each state.
// Until a kernel answers, this shows nothing, and leaves the still before it in view.
const OUTPUT = ":is(.jp-OutputArea-child, .output_container, .display_data)"; // Lab, VS Code, Colab
const INK = "#222222"; // stands for the colour of the notebook's text
const SILENT = "The kernel has not answered. If it was restarted, run the notebook's cells again.";

const uniqueName = () => `ld-${Math.random().toString(36).slice(2)}`;
const unpack = (script) =>
  Packing.unpack(Object.assign(document.createElement("p"), { innerHTML: script }));
const stateOf = ({ state, pieces }, ink = INK) =>
  Packing.expand(state, pieces, (value) => (value === INK ? ink : value));

// The figure's half in Python.
class Kernel {
  constructor(channel) {
    this.channel = channel;
    this.waiting = new Map();
    channel.on("msg:custom", (answer) => {
      this.waiting.get(answer.id)?.(answer);
      this.waiting.delete(answer.id);
    });
  }

  // With no kernel, the promise is never kept.
  ask(want, given = null) {
    return new Promise((resolve) => {
      const id = uniqueName();
      this.waiting.set(id, resolve);
      try {
        this.channel.send({ id, want, given }, {});
      } catch (error) {
        console.debug(error);
      }
    });
  }

  async open() {
    const { frame, controls, state } = await this.ask("opening");
    if (!window.Plotly) {
      window.ldPlotly ??= this.ask("library").then(({ library }) => Panels.install(library));
      await window.ldPlotly;
    }
    return { frame, controls, packed: await unpack(state) };
  }

  // Put pictures of a state into the still, which is what a saved or exported notebook shows.
  async keep({ plots, readout }, texts) {
    const pictures = [];
    for (const plot of plots) {
      pictures.push((await Saving.canvasOf({ plots: [plot] })).toDataURL().split(",")[1]);
    }
    this.ask("keep", { pictures, width: Saving.WIDTH, readout, texts });
  }
}

class View {
  constructor(element, kernel, { frame, controls, packed }) {
    Object.assign(this, { element, kernel, packed, queue: Promise.resolve(), resets: 0 });
    Object.assign(element, { id: uniqueName(), innerHTML: frame });
    element.classList.add("ld-lab");
    element.dataset.lmSuppressShortcuts = true; // keys belong to the controls, not to the notebook
    element.addEventListener("keydown", (event) => event.stopPropagation());
    this.holder = this.part("plots");
    this.holder.insertAdjacentHTML("beforebegin", '<p class="ld-message" role="status"></p>');
    const places = element.querySelectorAll(".ld-control");
    const changed = (message) => this.changed(message);
    this.controls = controls.map((about, k) => Control.create(places[k], about, changed));
    this.shown = this.texts();
    this.addButtons();
    this.hideStill();
    Panels.letScroll(this.holder);
    new ResizeObserver(() => this.redraw()).observe(this.holder);
    const theme = { attributeFilter: ["data-jp-theme-light"] };
    new MutationObserver(() => this.redraw()).observe(document.body, theme);
    this.redraw();
  }

  part(name) {
    return this.element.querySelector(`.ld-${name}`);
  }

  texts() {
    return this.controls.map(({ exact, value, text }) => (exact ? String(value) : text));
  }

  asShown() {
    return Panels.asShown(this.holder, stateOf(this.packed));
  }

  addButtons() {
    const tools = this.part("tools");
    Saving.addButton(tools, "Next panel", () => Panels.next(this.holder));
    Saving.addButton(tools, "Reset", () => {
      this.controls.forEach((control) => control.pick(control.start));
      this.resets++;
      this.changed("");
    });
    for (const kind of ["PNG", "SVG", "CSV"]) {
      const save = () => Saving.save(kind.toLowerCase(), "figure", this.asShown(), this.controls);
      Saving.addButton(tools, kind, save);
    }
  }

  hideStill() {
    const length = this.holder.children.length + 1; // the still has an output for its words too
    const before = (_, k) => `${OUTPUT}:has(${"+ * ".repeat(k + 1)}#${this.element.id})`;
    const style = `<style>${Array.from({ length }, before).join()} { display: none !important }</style>`;
    this.element.insertAdjacentHTML("beforeend", style);
  }

  // One question at a time, so that a drag leaves no backlog.
  async changed(message) {
    const stale = () => this.part("figure").classList.contains("ld-stale");
    this.message = message;
    if (!this.asking || !stale()) this.say(message, stale());
    if (this.asking) return;
    this.asking = true;
    const texts = this.texts();
    const patience = setTimeout(() => this.say(SILENT, true), 2000);
    const { state, error } = await this.kernel.ask("state", texts);
    clearTimeout(patience);
    if (state) Object.assign(this, { packed: await unpack(state), shown: texts });
    this.say(error ?? this.message, Boolean(error));
    await this.redraw();
    this.asking = false;
    if (texts.join() !== this.texts().join()) this.changed(this.message);
    else this.keepSoon();
  }

  say(message, stale) {
    this.part("message").textContent = message;
    this.part("figure").classList.toggle("ld-stale", stale);
  }

  keepSoon() {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.kernel.keep(this.asShown(), this.shown), 500);
  }

  redraw() {
    return (this.queue = this.queue.then(() => this.draw()).catch(console.error));
  }

  async draw() {
    const { packed, shown } = this;
    const { plots, readout } = stateOf(packed, getComputedStyle(this.element).color || INK);
    plots.forEach(({ layout }) => (layout.uirevision += this.resets));
    this.part("readout").innerHTML = readout;
    await Panels.draw(this.holder, plots, () => this.keepSoon());
    this.part("figure").dataset.state = shown.join("|") || "drawn";
  }
}

export default () => {
  let kernel, opening;
  return {
    // This runs whether or not the cell is in view, so every figure gets its pictures.
    initialize({ model }) {
      kernel = new Kernel(model.get("layout"));
      opening = kernel.open();
      opening.then(({ packed, controls }) =>
        kernel.keep(stateOf(packed), controls.map(({ texts, start }) => texts[start])),
      );
    },
    render({ el }) {
      opening.then((opened) => new View(el, kernel, opened));
    },
  };
};
