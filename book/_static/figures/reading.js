// From a file of plain prose to its words, as `read_corpus` finds them. The rules are those of
// helpers/text/tokens.py, and of wrapping.py, wrappers.py and markup.py in helpers/_io.
// Python mends broken words a block at a time, so past 2 MB a few of them may come out otherwise.
"use strict";
const Reading = (() => {
  const GAP = "<unk>";
  const HEAD = 1 << 16; // formats are recognised from this many characters

  class Refusal extends Error {
    constructor(message, options = "") {
      super(message);
      this.options = options; // that the command needs for this file
    }
  }

  // Files

  const OTHER_NAMES = /\.(csv|tsv|jsonl?|ndjson|srt|vtt|conllu?|tex|html?|xml|vec)$/i;
  const OTHER_STARTS = /^\s*(%PDF|\{\\rtf|\\documentclass|WEBVTT|\[?\s*\{\s*"|<(?!unk>)[!?a-z])/i;
  const OTHER_MARKS = / @[-,.]@ |^ = .* = $|_START_ARTICLE_|\d --> \d/m; // WikiText, subtitles
  const ATTRIBUTE = String.raw`\s+[\w:-]+ ?= ?(?:"[^"\n]*"|'[^'\n]*'|[^\s<>"']+)`;
  const TAG = new RegExp(String.raw`<(?!unk>)/?([a-z][a-z0-9]*)(?:${ATTRIBUTE})*\s*/?>`, "gi");
  const ENTITY = /&(?:amp;)*(?:#(\d{1,7}|x[\da-f]{1,6})|(amp|lt|gt|quot|apos|nbsp|[mn]dash|[lr][sd]quo));/gi;

  async function text(file) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const name = file.name ?? "That";
    const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
    const head = new TextDecoder(encoding).decode(bytes.slice(0, HEAD));
    if (OTHER_NAMES.test(name) || !isPlain(head)) throw new Refusal(`${name} is not plain text.`);
    let decoded;
    try {
      decoded = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
      throw new Refusal(`${name} is not in UTF-8. Save it so, or name its encoding.`, "--encoding cp1252 ");
    }
    const lines = decoded.replaceAll("\ufeff", "").replace(/\r\n?/g, "\n");
    const book = withoutLicence(lines);
    return withoutMarkup(book || looksWrapped(lines) ? mended(book || lines) : lines);
  }

  function isPlain(head) {
    const often = (pattern) => (head.match(pattern)?.length ?? 0) > Math.max(1, head.length / 200);
    const isBinary = often(/[\0-\x08\x0e-\x19]/g);
    const isMarkedUp = often(TAG) || often(/\w\/[A-Z]{2,3}\b|\S\t\S/g); // tags, or columns
    return !(isBinary || isMarkedUp || OTHER_STARTS.test(head) || OTHER_MARKS.test(head));
  }

  // The text between Project Gutenberg's marks, or "" if it has none.
  function withoutLicence(lines) {
    const start = String.raw`\*{3} *START OF (?:\w+ ){0,2}PROJECT GUTENBERG(?:[^*\n]*(?:\n[^*\n]+){1,2}\*)?`;
    const end = String.raw`\*{3} *START: FULL LICENSE|\** *END OF (?:\w+ ){0,2}PROJECT GUTENBERG`;
    const mark = new RegExp(String.raw`^ *(?:(${start}|\*END\W*THE SMALL PRINT)|${end}).*\n?`, "im");
    if (!/gutenberg/i.test(lines.slice(0, 1000))) return "";
    const pieces = lines.split(mark); // each mark leaves its group, which is set if a book opens
    return pieces.filter((_, k) => k % 2 === 0 && pieces[k - 1]).join("");
  }

  // Whether lines mostly break mid-sentence, at one margin.
  function looksWrapped(whole) {
    const head = whole.slice(0, HEAD);
    const lines = head.split("\n", 500).map((line) => line.trimEnd());
    const breaks = lines.map((line, k) => [line, lines[k + 1]]).filter(([a, b]) => a && b);
    const lengths = breaks.map(([line]) => line.length).sort((a, b) => b - a);
    const margin = lengths[Math.floor((lengths.length + 5) / 10)];
    if (!(30 <= margin && margin <= 150) || !/\p{L}\p{Term}\p{P}*\s+\p{L}/u.test(head)) return false;
    const reach = breaks.length < 10 ? margin : 0.9 * margin;
    const forced = breaks.filter(
      ([line, next]) =>
        line.length + 1 + next.trim().split(/\s/)[0].length > reach &&
        line.length <= 1.1 * margin &&
        /^[^\t]* [^\t]*$/.test(line.trim()) &&
        !/\p{Sentence_Terminal}["'\p{Pe}\p{Pf}\p{Pi}]*$/u.test(line),
    );
    const runningOn = forced.filter(([, next]) => /^[\s>]*[\p{Ll}\p{Lo}]/u.test(next));
    return forced.length >= Math.max(2, 0.55 * breaks.length) && runningOn.length >= 0.4 * forced.length;
  }

  // Make "government" of "govern-ment" at a line's end, and keep "well-known". A word is whole if
  // it is found so elsewhere, and a compound if both its parts are. The rest go with the majority.
  function mended(wrapped) {
    const BROKEN = /(?<![\p{L}\p{M}])([\p{L}\p{M}]+)[-\u2010][ \t]*\n[ \t]*([\p{Ll}\p{Lo}][\p{L}\p{M}]*)/gu;
    const lines = wrapped.replace(/\u00ad[ \t]*\n[ \t]*/g, "");
    const elsewhere = lines.replace(BROKEN, " ").toLowerCase();
    const words = new Set(elsewhere.split(/[\s!-/:-@[-`{-~‘’“”«»—–…\u2010]+/));
    const isWhole = (head, tail) => {
      if (words.has((head + tail).toLowerCase())) return true;
      return words.has(head.toLowerCase()) && words.has(tail.toLowerCase()) ? false : undefined;
    };
    const known = Array.from(lines.matchAll(BROKEN), ([, head, tail]) => isWhole(head, tail));
    const votes = (answer) => known.filter((given) => given === answer).length;
    const usual = votes(true) >= votes(false);
    return lines.replace(BROKEN, (_, head, tail) => head + ((isWhole(head, tail) ?? usual) ? "" : "-") + tail);
  }

  // A stray tag or entity is no word, and a web or e-mail address leaves a gap.
  const PATH = String.raw`[!#-;=?-~À-ɏ]*(?<![.,;:!?')\]*])`;
  const ADDRESS = new RegExp(
    [
      String.raw`[A-Za-z]{2,10}://${PATH}`,
      String.raw`(?:mailto:)?[\w-][\w.+%-]{0,63}@(?:[\w-]+\.)+[A-Za-z]{2,}\b`,
      String.raw`\b[Ww]ww\.(?=[a-z])${PATH}`,
      String.raw`\b[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.(?:com|org|net|edu|gov|co\.[a-z]{2})(?:\.[a-z]{2})?(?![\w'])(?:/${PATH})?`,
      String.raw`\b[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[a-z]{2,6}/(?=\w)${PATH}`,
    ].join("|"),
    "g",
  );

  function withoutMarkup(marked) {
    const character = (_, code, name) =>
      code ? String.fromCodePoint(Math.min(Number(`0${code}`), 0x10ffff)) : /apos|rsquo/.test(name) ? "'" : " ";
    const isInline = (name) => /^(a|b|em|i|nowiki|small|span|strong|sub|sup|u)$/i.test(name);
    const plain = marked.replace(ENTITY, character).replace(TAG, (_, name) => (isInline(name) ? "" : " "));
    return plain.replace(/\S+/g, (run) => (/[.:]\S/.test(run) ? run.replace(ADDRESS, ` ${GAP} `) : run));
  }

  // Words

  const TOKEN = /<unk>|[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|(?!\u200b)\p{DI}|['’·‧՚՛՜՞՟֊׳״](?=[\p{L}\p{N}]))*/gu;
  const UNSEEN = /\p{DI}(?<![\p{Script=Arabic}\p{M}]\p{Join_Control}(?=\p{L}))/gu;
  const SHAPED = /[ĲĳſǄ-ǌǱ-ǳ\ufb00-\ufdf9\ufe70-\ufefc\uff10-\uffdc\u{1d400}-\u{1d7ff}]+/gu;
  const CLAUSE = /[\p{Script=Han}\p{Script=Hiragana}]{5}|[\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}]{20}/u;

  function normalised(token) {
    const plain = token.replace(UNSEEN, "").replace(SHAPED, (run) => run.normalize("NFKC").replaceAll(" ", ""));
    return plain.toLowerCase().replaceAll("’", "'").replaceAll("i\u0307", "i").normalize();
  }

  // Pairs may cross the end of a sentence here, so stops are not marked.
  function tokens(prose) {
    const spelt = new Map();
    let [letters, inClauses] = [0, 0];
    const found = (prose.match(TOKEN) ?? []).map((token) => {
      if (!spelt.has(token)) spelt.set(token, normalised(token));
      letters += token.length;
      if (CLAUSE.test(token)) inClauses += token.length;
      return spelt.get(token);
    });
    if (inClauses > letters / 3) throw new Refusal("There are no spaces between its words. Segment it first.");
    return found;
  }

  // The words that reach the default min count, commonest first.
  function vocabulary(documents) {
    const counts = new Map();
    for (const words of documents) {
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    counts.delete(GAP);
    const length = documents.reduce((sum, words) => sum + words.length, 0);
    const least = Math.floor((Math.sqrt(length) / 30).toPrecision(1));
    const common = [...counts].filter(([, count]) => count >= least);
    return common.sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)).map(([word]) => word);
  }

  return { Refusal, text, tokens, vocabulary };
})();
