// Deals a text into twenty lots and counts its pairs. The numbered rules are those in the
// docstring of `band_tables`, in helpers/claims/distance_tables.py.
"use strict";
const Dealing = (() => {
  const [LOTS, PASSAGE, BASE] = [20, 32, 1_000_003];

  // MurmurHash3's finaliser, by Austin Appleby.
  function mix(x) {
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (x ^ (x >>> 16)) >>> 0;
  }

  // For each code, Σ code[t − j] × baseʲ over the last 32, modulo 2³².
  function rolling(codes, base) {
    let leaving = 1;
    for (let j = 0; j < PASSAGE; j++) leaving = Math.imul(leaving, base);
    const totals = new Uint32Array(codes.length);
    for (let t = 0, total = 0; t < codes.length; t++) {
      const old = t >= PASSAGE ? codes[t - PASSAGE] : 0;
      totals[t] = total = (Math.imul(total, base) + codes[t] - Math.imul(leaving, old)) >>> 0;
    }
    return totals;
  }

  // Rules 2 to 4: the parts of a document that starts at `opening` in the text.
  function cut(codes, opening, longest, seed) {
    const hashes = rolling(codes, BASE).map((total) => mix(total + mix(seed)));
    const parts = [];
    let [start, least] = [0, Infinity];
    hashes.forEach((hash, t) => {
      const isCut = hash % Math.floor(longest / 4) === 0 || t + 1 - start === 4 * longest;
      const closes = t + 1 === codes.length || (codes.length > longest && isCut);
      if (closes || t + 1 >= PASSAGE) least = Math.min(least, hash);
      if (!closes) return;
      parts.push({ opening, start: opening + start, end: opening + t + 1, lot: least % LOTS });
      [start, least] = [t + 1, Infinity];
    });
    return parts;
  }

  // Rule 5. Two hashes make a key of 53 bits, the most that a number holds.
  function blankRepeats(codes, parts) {
    const seen = new Set();
    for (const { start, end } of parts) {
      const places = [];
      for (let t = start; t < end; t++) if (codes[t]) places.push(t);
      const words = places.map((t) => codes[t]);
      const [high, low] = [rolling(words, BASE), rolling(words, 0x9e3779b1)];
      for (let k = PASSAGE - 1; k < words.length; k++) {
        const key = high[k] * 2 ** 21 + (low[k] >>> 11);
        if (seen.has(key)) places.slice(k + 1 - PASSAGE, k + 1).forEach((t) => (codes[t] = 0));
        seen.add(key);
      }
    }
  }

  // Rule 1, and then the others. `documents` are lists of tokens.
  function deal(documents, vocabulary, seed) {
    const codeOf = new Map(vocabulary.map((word, id) => [word, id + 1]));
    const codes = new Uint16Array(documents.reduce((sum, words) => sum + words.length, 0));
    const longest = Math.min(Math.max(Math.floor(codes.length / 100), 400), 40_000);
    const parts = [];
    let opening = 0;
    for (const words of documents) {
      const own = codes.subarray(opening, opening + words.length);
      words.forEach((word, t) => (own[t] = codeOf.get(word) ?? 0));
      parts.push(...cut(own, opening, longest, seed));
      opening += words.length;
    }
    blankRepeats(codes, parts);
    return { codes, parts };
  }

  // Rule 6: for each lot, a table of counts by the earlier word and the later one.
  function count({ codes, parts }, [nearest, farthest], size) {
    const table = () => Array.from({ length: size }, () => new Float64Array(size));
    const lots = Array.from({ length: LOTS }, table);
    for (const { opening, start, end, lot } of parts) {
      for (let t = start; t < end; t++) {
        if (!codes[t]) continue;
        for (let back = nearest; back <= Math.min(farthest, t - opening); back++) {
          if (codes[t - back]) lots[lot][codes[t - back] - 1][codes[t] - 1]++;
        }
      }
    }
    return lots;
  }

  return { deal, count };
})();
