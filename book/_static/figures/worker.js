// The worker of own-text.js. It runs after reading.js, dealing.js, eigen.js and shares.js.
"use strict";
onmessage = async ({ data: { files, words, bands, seed } }) => {
  const documents = [];
  try {
    for (const file of files) documents.push(Reading.tokens(await Reading.text(file)));
  } catch (error) {
    if (error instanceof Reading.Refusal) return postMessage({ problem: error.message, ...error });
    return postMessage({ problem: "This page could not open that. It takes files, not folders." });
  }
  const vocabulary = Reading.vocabulary(documents).slice(0, words);
  const text = Dealing.deal(documents, vocabulary, seed);
  const curve = bands.map((band, done) => {
    postMessage({ progress: (done + 1) / (bands.length + 1) });
    return Shares.ofBand(Dealing.count(text, band, vocabulary.length), vocabulary);
  });
  postMessage({ tokens: text.codes.length, curve });
};
