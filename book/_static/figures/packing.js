// Reads what helpers/show/packing.py wrote.
"use strict";
const Packing = (() => {
  const TYPES = { u1: Uint8Array, u2: Uint16Array, u4: Uint32Array, f4: Float32Array, f8: Float64Array };
  const decoded = new WeakMap();

  function bytesOf(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
    return bytes;
  }

  function inflate(base64) {
    const stream = new Blob([bytesOf(base64)]).stream();
    return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).text();
  }

  // A file of the build's, beside this one. A page that is opened from a disk may not fetch().
  const HERE = document.currentScript?.src;
  async function load(name) {
    const carried = document.getElementById(name); // by a page that is one file
    if (carried) return carried.textContent;
    const script = Object.assign(document.createElement("script"), { src: new URL(name, HERE) });
    await new Promise((onload, onerror) => {
      document.head.append(Object.assign(script, { onload, onerror }));
    });
    return script.packed;
  }

  const unpack = async (figure) =>
    JSON.parse(await inflate(figure.querySelector("script").textContent));

  // Flat numbers in a shape such as "3,4", which gives rows, or "", which gives one number.
  function shaped(numbers, shape) {
    if (!shape) return numbers[0];
    const [length, ...rest] = shape.split(",").map(Number);
    if (!rest.length) return numbers;
    const size = numbers.length / length;
    const row = (k) => shaped(numbers.subarray(k * size, (k + 1) * size), rest.join());
    return Array.from({ length }, (_, k) => row(k));
  }

  function arrayOf(piece) {
    if (!decoded.has(piece)) {
      const numbers = new TYPES[piece.dtype](bytesOf(piece.bdata).buffer);
      decoded.set(piece, shaped(numbers, piece.shape));
    }
    return decoded.get(piece);
  }

  // A fresh copy each time, because plotly writes into what it is given.
  // `filled` may replace any text, and must replace a formula.
  function expand(value, pieces, filled = (same) => same) {
    const piece = Array.isArray(value) ? pieces[value[0]] : value;
    const inner = (item) => expand(item, pieces, filled);
    if (piece === null || typeof piece !== "object" || "formula" in piece) return filled(piece);
    if (Array.isArray(piece)) return piece.map(inner);
    if ("bdata" in piece) return arrayOf(piece);
    return Object.fromEntries(Object.entries(piece).map(([key, item]) => [key, inner(item)]));
  }

  return { inflate, load, unpack, shaped, expand };
})();
