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

// A fragment's own text may stand in many sentences, so its mark has the whole sentence's.
export function correctionOf(pair) {
  const record = recordOf(pair);
  if (pair.kind === "fragments")
    for (const name of "ab") record[name].text = pair[name].sentence.text;
  return record;
}

export const startOf = (side) => side.sentences?.[0] ?? side.sentence;
export const sizeOf = (side) => side.sentences?.length ?? 1;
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
