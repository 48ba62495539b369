// A notebook installs the package from its site. If it was built with no address, give it this one.
"use strict";
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href*='_sources/'][href$='.ipynb']");
  if (!link || !link.protocol.startsWith("http")) return;
  event.preventDefault();
  const site = link.href.slice(0, link.href.lastIndexOf("/_sources/")).replaceAll("'", "%27");
  const answer = await fetch(link.href).catch(() => null);
  if (!answer?.ok) {
    return alert(`The notebook could not be downloaded (${answer?.status ?? "no connection"}).`);
  }
  const text = await answer.text();
  const notebook = new Blob([text.replace("SITE = ''", () => `SITE = '${site}'`)]);
  const saving = { href: URL.createObjectURL(notebook), download: link.href.split("/").pop() };
  Object.assign(document.createElement("a"), saving).click();
});
