// What became of each sentence between two documents, as rows with a `note` that says it.

import { isNotRejected } from "./group.js";
import { lengthOf, Occupancy, withLoneSentences } from "./rows.js";
import { plainWords, sharedShare } from "./words.js";

const LEAST_SHARED = 0.5; // Of their words, for two sentences with no link to be versions.
const LOOK_AHEAD = 20; // Lone sentences that each is compared with.
const OPPOSITE_NOTES = {
  split: "merged",
  merged: "split",
  inserted: "deleted",
  deleted: "inserted",
};

const spacingKey = (text) => plainWords(text).join(" ");
const pairRanges = (i, j) => [i, j].map((index) => [index, index + 1]);
export const textsIn = (docs, ranges) =>
  docs.map(({ texts }, k) => texts.slice(...ranges[k]).join(" "));

// The pairs of sentences that stand once in each document, and are the same.
function unchangedPairs(docs) {
  const [old, fresh] = docs.map(({ texts }) => Map.groupBy(texts.keys(), (k) => texts[k]));
  return [...old]
    .filter(([text, indices]) => indices.length === 1 && fresh.get(text)?.length === 1)
    .map(([text, [index]]) => [index, fresh.get(text)[0]]);
}

// The links between two columns that stand, the accepted and then the best first.
function linkedPairs(group, [left, right]) {
  return group.links
    .filter(isNotRejected)
    .toSorted((x, y) => Boolean(y.verdict) - Boolean(x.verdict))
    .map(({ a, b }) => (left < right ? [a, b] : [b, a]))
    .filter(([x, y]) => x.column === left && y.column === right)
    .map((sentences) => sentences.map(({ index }) => index));
}

// The lone sentences that are alike, and have no match between them.
function likePairs(rows, docs) {
  const pairs = [];
  let waiting = [];
  for (const { ranges, moved } of rows) {
    const [old, fresh] = ranges.map(lengthOf);
    if (old && fresh && !moved) waiting = [];
    else if (!fresh) waiting.push(ranges[0][0]);
    else if (!old) {
      const isLike = (i) =>
        sharedShare(docs[0].texts[i], docs[1].texts[ranges[1][0]]) >= LEAST_SHARED;
      const found = waiting.slice(0, LOOK_AHEAD).findIndex(isLike);
      if (found >= 0) pairs.push([waiting.splice(0, found + 1).at(-1), ranges[1][0]]);
    }
  }
  return pairs;
}

// Add lone neighbours to one side of a match, as long as that makes its sides more alike.
function widen(match, docs, occupancy) {
  const likeness = (ranges) => sharedShare(...textsIn(docs, ranges));
  for (const k of [0, 1]) {
    for (const step of [1, -1]) {
      while (lengthOf(match.ranges[1 - k]) === 1) {
        const [start, end] = match.ranges[k];
        const index = step > 0 ? end : start - 1;
        if (occupancy.taken[k][index] !== 0) break;
        const wider = match.ranges.with(k, step > 0 ? [start, end + 1] : [index, end]);
        if (likeness(wider) <= likeness(match.ranges)) break;
        occupancy.taken[k][index] = 1;
        match.ranges = wider;
      }
    }
  }
}

function noteOf({ ranges, moved }, docs) {
  const [old, fresh] = ranges.map(lengthOf);
  if (!old || !fresh) return old ? "deleted" : "inserted";
  if (moved) return "moved";
  const [a, b] = textsIn(docs, ranges);
  if (a === b || spacingKey(a) === spacingKey(b)) return "kept";
  if (old === fresh) return "edited";
  return fresh > old ? "split" : "merged";
}

// The changes from one of a group's documents to another, in the new one's order.
export function changeRows(group, columns) {
  const docs = columns.map((column) => group.documents[column]);
  const occupancy = new Occupancy(docs);
  const matchesOf = (pairs) =>
    pairs
      .map((pair) => ({ ranges: pairRanges(...pair) }))
      .filter(({ ranges }) => occupancy.take(ranges));
  const linked = matchesOf([...unchangedPairs(docs), ...linkedPairs(group, columns)]);
  const alike = matchesOf(likePairs(withLoneSentences(linked, occupancy, 1), docs));
  const matches = [...linked, ...alike];
  for (const match of matches) widen(match, docs, occupancy);
  const rows = withLoneSentences(matches, occupancy, 1);
  return rows.map((row) => Object.assign(row, { note: noteOf(row, docs) }));
}

// The rows of the changes that `paraext diff` found, which have their `texts`.
export function givenChangeRows(changes, swapped) {
  const rangeOfIndices = (indices) => (indices.length ? [indices[0], indices.at(-1) + 1] : [0, 0]);
  return changes.map(([kind, old, fresh, ...texts], number) => {
    const ranges = [old, fresh].map(rangeOfIndices);
    if (!swapped) return { number, note: kind, ranges, texts };
    const note = OPPOSITE_NOTES[kind] ?? kind;
    return { number, note, ranges: ranges.reverse(), texts: texts.reverse() };
  });
}
