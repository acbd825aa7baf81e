// Pairs as the records of a run's files.

import { sentenceOf } from "./group.js";

// A sentence, a span or a passage as the side of a record.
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

// A pair's record for a corrections file. A fragment's own text may stand in many sentences, so its
// mark has the whole sentence's.
export function correctionOf(pair) {
  const record = recordOf(pair);
  if (pair.kind === "fragments")
    for (const name of "ab") record[name].text = pair[name].sentence.text;
  return record;
}

export const startOf = (side) => side.sentences?.[0] ?? side.sentence;
export const sizeOf = (side) => side.sentences?.length ?? 1;

export function kindOf(side) {
  if (side.sentences) return "segments";
  return side.start >= 0 ? "fragments" : "links";
}

// The place of a record's side, as a list to compare or sort by.
export const placeKey = ({ doc, sentence, sentences, start, end }) => [
  doc,
  sentence ?? sentences[0],
  sentences?.length ?? 0,
  start ?? -1,
  end ?? -1,
];

// The id of a record's pair, which is the same for both orders of its sides.
export function idOf({ group, a, b }, keyOf = placeKey) {
  return JSON.stringify(group) + [a, b].map((side) => JSON.stringify(keyOf(side))).sort();
}

// A record as the page keeps it, where one that takes a verdict back just has none.
export const withoutRemoved = ({ removed, verdict, ...record }) => ({
  ...record,
  verdict: verdict || undefined,
});
