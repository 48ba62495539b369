// Ties a figure's controls, address and buttons to its picture, which is drawn once it is in view.
"use strict";
class Figure {
  static INK = "#222222"; // stands for the colour of the page's text
  static all = new Map(); // by id

  constructor(element) {
    Object.assign(this, { element, wanted: false, printing: false, resets: 0 });
    this.holder = element.querySelector(".ld-plots");
    this.holder.insertAdjacentHTML("beforebegin", '<p class="ld-message" role="status"></p>');
    const name = element.dataset.name.replace(/_figure$|^<lambda>$/, "") || "figure";
    let id = name;
    for (let k = 2; document.getElementById(id); k++) id = `${name}-${k}`;
    element.id = id;
    Figure.all.set(id, this);
    if (location.hash === `#${id}`) element.scrollIntoView({ behavior: "instant" });
    this.queue = this.start().catch((error) => this.fail(error));
    this.watch();
  }

  async start() {
    this.data = await Packing.unpack(this.element);
    const elements = this.element.querySelectorAll(".ld-control");
    const changed = (message) => this.changed(message);
    this.controls = this.data.controls.map((about, k) => Control.create(elements[k], about, changed));
    this.restore();
    addEventListener("popstate", () => this.restore());
    const tools = this.element.querySelector(".ld-tools");
    for (const name of ["Next panel", "Reset", "Copy link", "PNG", "SVG", "CSV"]) {
      const onclick = () => this.use(name).catch((error) => this.fail(error));
      Saving.addButton(tools, name, onclick);
    }
    const told = '<span class="ld-told" role="status"></span>';
    tools.querySelector("[name='Copy link']").insertAdjacentHTML("beforebegin", told);
    await (Figure.library ??= Packing.load("plotly.js").then(Panels.install));
  }

  // Make the figure match the address, when the page opens and after Back or Forward.
  restore() {
    this.say(Address.restore(this.element.id, this.controls));
    const views = Address.views(this.element.id);
    if (JSON.stringify(views) !== JSON.stringify(this.views)) this.resets++;
    this.views = views;
    this.redraw();
  }

  keepAddress() {
    clearTimeout(this.pause); // browsers limit how often the address may change
    this.pause = setTimeout(() => Address.keep(this.element.id, this.controls, this.views), 150);
  }

  turned(place, camera) {
    this.views[place] = camera;
    this.keepAddress();
  }

  watch() {
    const want = () => {
      this.wanted = true;
      this.redraw();
    };
    const inView = (entries) => entries.some((entry) => entry.isIntersecting) && want();
    new IntersectionObserver(inView, { rootMargin: "300px" }).observe(this.element);
    new ResizeObserver(() => this.redraw()).observe(this.holder);
    const theme = { attributeFilter: ["data-theme"] };
    new MutationObserver(() => this.redraw()).observe(document.documentElement, theme);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    for (const type of ["beforeprint", "afterprint"]) {
      addEventListener(type, ({ isTrusted }) => {
        this.printing = isTrusted && type === "beforeprint";
        want();
      });
    }
    Panels.letScroll(this.holder);
  }

  say(message) {
    this.element.querySelector(".ld-message").textContent = message;
  }

  fail(error) {
    this.say(
      window.DecompressionStream
        ? "This figure could not be drawn. Reloading the page may help."
        : "This browser is too old to draw the figures. Any from mid-2023 or later will do.",
    );
    if (window.DecompressionStream) console.error(error);
  }

  changed(message) {
    this.say(message);
    this.wanted = true;
    this.redraw();
    this.keepAddress();
  }

  async use(tool) {
    const { id } = this.element;
    if (tool === "Next panel") {
      Panels.next(this.holder);
    } else if (tool === "Reset") {
      this.controls.forEach((control) => control.pick(control.start));
      this.views = {};
      this.resets++;
      this.changed("");
    } else if (tool === "Copy link") {
      Address.keep(id, this.controls, this.views);
      const copied = await navigator.clipboard?.writeText(location.href).then(
        () => true,
        () => false,
      );
      const told = this.element.querySelector(".ld-told");
      told.textContent = copied ? "The link is copied." : "Copy the link from the address bar.";
      setTimeout(() => (told.textContent = ""), 5000);
    } else {
      await this.queue;
      const state = Panels.asShown(this.holder, await this.state(Figure.INK));
      await Saving.save(tool.toLowerCase(), id, state, this.controls);
    }
  }

  // The plots and the readout for the controls as they stand.
  state(ink) {
    const { states, pieces } = this.data;
    const grid = this.controls.filter(({ exact, typed }) => !exact && !typed);
    const index = grid.reduce((sum, { texts, index }) => sum * texts.length + index, 0);
    const { steps, plots, readout } = pieces[states[index][0]];
    const values = Object.fromEntries(this.controls.map(({ key, value }) => [key, value]));
    const results = Formulas.run(Packing.expand(steps, pieces), values);
    const filled = (value) => (value === Figure.INK ? ink : Formulas.fill(value, results));
    const expanded = (part) => Packing.expand(part, pieces, filled);
    return { plots: expanded(plots), readout: expanded(readout) };
  }

  redraw() {
    this.queue = this.queue.then(() => this.draw()).catch((error) => this.fail(error));
  }

  async draw() {
    if (!this.wanted || !this.controls || !window.Plotly) return;
    const ink = this.printing ? Figure.INK : getComputedStyle(this.element).color;
    const settings = this.controls.map(({ text }) => text).join("|");
    const look = [settings, ink, this.holder.clientWidth, this.resets].join();
    if (look === this.drawn) return;
    this.drawn = look;
    this.element.ariaBusy = true;
    const { plots, readout } = await this.state(ink);
    this.element.ariaBusy = false;
    plots.forEach(({ layout }, place) => {
      layout.uirevision += this.resets;
      const view = this.views[place];
      if (layout.scene && view) layout.scene.camera = { ...layout.scene.camera, ...view };
    });
    this.element.querySelector(".ld-readout").innerHTML = readout;
    await Panels.draw(this.holder, plots, (place, camera) => this.turned(place, camera));
    this.element.dataset.state = settings || "drawn";
  }
}

// A figure that carries data is started by the script that reads it.
for (const element of document.querySelectorAll(".ld-figure")) {
  if (!element.querySelector(".ld-data")) new Figure(element);
}
