// Judges the answer to an exercise, by what helpers/publish/questions.py put in its form.
"use strict";
document.querySelectorAll(".ld-question").forEach((form) => {
  const field = form.querySelector("input, select");
  const verdict = form.querySelector("[role=status]");

  // A decimal, a fraction such as 1/3, or a percentage.
  function numberOf(text) {
    const [above, below = "1", ...more] = text.replace(/%$/, "/100").split("/");
    return more.length ? NaN : Control.parse(above) / Control.parse(below);
  }

  // Names in any order and any case, with or without Python's braces and quotes.
  function namesOf(text) {
    const names = text.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
    return [...new Set(names)].filter((name) => name !== "and").sort().join();
  }

  function judge(text, { kind, right, low, high, nudge }) {
    if (!text) return ["blank", "Give an answer first."];
    const number = numberOf(text);
    if (kind === "number" && Number.isNaN(number)) {
      return ["blank", "Give a number, such as 0.25, −1/4 or 2.5e-3."];
    }
    const agrees =
      kind === "number" ? low <= number && number <= high : namesOf(text) === namesOf(right);
    return agrees ? ["right", "Right."] : ["wrong", `Not yet. ${nudge}`];
  }

  async function check() {
    const asked = await Packing.unpack(form);
    [form.dataset.verdict, verdict.textContent] = judge(field.value.trim(), asked);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    Address.keep(form.id, [{ key: "answer", text: field.value, moved: field.value !== "" }]);
    check();
  });
  field.addEventListener("input", () => {
    delete form.dataset.verdict;
    verdict.textContent = "";
  });
  const linked = new URLSearchParams(location.search).get(`${form.id}.answer`);
  if (linked) {
    field.value = linked;
    check();
  }
});
