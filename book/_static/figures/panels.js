// Hands plots to plotly, which is fetched only after the page's text.
"use strict";
const Panels = (() => {
  const CONFIG = { displayModeBar: false, typesetMath: false, scrollZoom: false };

  async function install(packed) {
    const textContent = await Packing.inflate(packed);
    if (window.Plotly) return; // another figure of a notebook was quicker
    document.head.append(Object.assign(document.createElement("script"), { textContent }));
  }

  // plotly cancels touches, which would trap a thumb. The style sheet says which ones scroll.
  function letScroll(holder) {
    for (const type of ["touchstart", "touchmove"]) {
      const disarm = (event) => (event.preventDefault = () => {});
      holder.addEventListener(type, disarm, { capture: true, passive: true });
    }
  }

  // `turned(place, camera)` is called when the reader has turned a 3D panel.
  async function draw(holder, plots, turned) {
    while (holder.children.length > plots.length) {
      Plotly.purge(holder.lastChild.lastChild);
      holder.lastChild.remove();
    }
    while (holder.children.length < plots.length) {
      holder.insertAdjacentHTML("beforeend", '<div><p class="ld-title"></p><div></div></div>');
    }
    for (const [k, { data, layout }] of plots.entries()) {
      const [title, panel] = holder.children[k].children;
      title.innerHTML = layout.meta;
      panel.style.height = `${layout.height}px`;
      const width = panel.clientWidth || 600; // a folded solution has no size yet
      const height = panel.clientHeight || layout.height;
      const still = layout.scene ? {} : { dragmode: false };
      await Plotly.react(panel, data, { ...layout, ...still, width, height }, CONFIG);
      panel.removeAllListeners("plotly_relayout");
      panel.on("plotly_relayout", ({ "scene.camera": camera }) => camera && turned(k, camera));
      for (const picture of panel.querySelectorAll(".main-svg")) {
        picture.setAttribute("viewBox", `0 0 ${width} ${height}`); // so that it can shrink to paper
      }
    }
  }

  // A state as the reader has left it: turned, and without the curves hidden by the legend.
  function asShown(holder, state) {
    state.plots.forEach(({ data, layout }, k) => {
      const panel = holder.children[k]?.lastChild;
      if (panel?.layout?.scene?.camera) layout.scene.camera = panel.layout.scene.camera;
      data.forEach((trace, n) => {
        const visible = panel?.data?.[n]?.visible ?? true;
        trace.visible = visible === true;
      });
    });
    return state;
  }

  // On a phone, the panels lie side by side in a strip.
  function next(holder) {
    const atEnd = holder.scrollLeft + holder.clientWidth > holder.scrollWidth - 8;
    const left = atEnd ? 0 : holder.scrollLeft + holder.firstChild.offsetWidth;
    holder.scrollTo({ left, behavior: "smooth" });
  }

  return { install, letScroll, draw, asShown, next };
})();
