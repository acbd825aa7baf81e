// Pairs as the records of a run's files.

import { sentenceOf } from "./group.js";

export function sideRecord(side) {
  const { doc, index } = sentenceOf(side);
  const { size, first, last, text } = side;
  if (size)
    return { doc: doc.name, sentences: Array.from({ length: size }, (_, k) => index + k), text };
  return {
    doc: doc.name,
    sentence: index,
    ...(side.sentence && { start: first, end: last }),
    text,
  };
}

export const recordOf = ({ group, a, b }) => ({
  group: group.name,
  a: sideRecord(a),
  b: sideRecord(b),
});

export const kindOf = (side) =>
  side.sentences ? "segments" : side.start >= 0 ? "fragments" : "links";

export const placeKey = ({ doc, sentence, sentences, start, end }) => [
  doc,
  sentence ?? sentences[0],
  sentences?.length ?? 0,
  start ?? -1,
  end ?? -1,
];

// The same for both orders of a record's sides.
export function idOf({ group, a, b }, keyOf = placeKey) {
  return JSON.stringify(group) + [a, b].map((side) => JSON.stringify(keyOf(side))).sort();
}
