// The rows of two documents side by side. A row has its `number`, and for each side a `range` of
// sentences, as [start, end]. A side that has none has an empty range.

import { risingChain } from "./chain.js";
import { isNotRejected, pairsOf, verdictOf } from "./group.js";

export const lengthOf = ([start, end]) => end - start;
export const rangeOf = ({ sentence, size }) => [sentence.index, sentence.index + size];
export const rangesOverlap = (x, y) => x[0] < y[1] && y[0] < x[1];
export const rangeHolds = (outer, inner) => outer[0] <= inner[0] && inner[1] <= outer[1];

// Which sentences of two documents are in a row already.
export class Occupancy {
  constructor(docs) {
    this.taken = docs.map(({ texts }) => new Uint8Array(texts.length));
  }

  isFree(ranges) {
    return ranges.every((range, k) => !this.taken[k].subarray(...range).includes(1));
  }

  // Take the ranges if they are free, and return whether they were.
  take(ranges) {
    if (!this.isFree(ranges)) return false;
    for (const k of [0, 1]) this.taken[k].fill(1, ...ranges[k]);
    return true;
  }
}

// Put matches in the order of their side `leading`, with a row for each sentence outside them. A
// match that is out of order on its other side is `moved`.
export function withLoneSentences(matches, occupancy, leading) {
  const sorted = matches.toSorted((x, y) => x.ranges[leading][0] - y.ranges[leading][0]);
  const inOrder = risingChain(sorted, ({ ranges }) => ranges[1 - leading][0]);
  const rows = [];
  const next = [0, 0];
  const skipTo = (k, end) => {
    for (; next[k] < end; next[k]++) {
      if (occupancy.taken[k][next[k]]) continue;
      const ranges = next.map((start, side) => [start, side === k ? start + 1 : start]);
      rows.push({ number: rows.length, ranges });
    }
  };
  for (const match of sorted) {
    const moved = !inOrder.has(match);
    for (const k of moved ? [leading] : [0, 1]) skipTo(k, match.ranges[k][0]);
    rows.push(Object.assign(match, { number: rows.length, moved }));
  }
  for (const k of [0, 1]) skipTo(k, occupancy.taken[k].length);
  return rows;
}

// A segment as the two columns see it: its `pair`, and its `sides` and `ranges`, left and right. It
// is null for one of other documents.
export function segmentBetween(pair, [left, right]) {
  const sides = left > right ? [pair.b, pair.a] : [pair.a, pair.b];
  if (sides[0].sentence.column !== left || sides[1].sentence.column !== right) return null;
  return { pair, sides, ranges: sides.map(rangeOf) };
}

// The rows of the segments as the marks leave them. A rejected one keeps its row until another
// takes one of its sentences.
export function segmentRows(group, columns) {
  const occupancy = new Occupancy(columns.map((column) => group.documents[column]));
  const segments = pairsOf(group, "segments")
    .map((pair) => segmentBetween(pair, columns))
    .filter((row) => row && (row.pair.score !== undefined || verdictOf(row.pair)));
  const standing = segments.filter(({ pair }) => isNotRejected(pair));
  const fallen = segments.filter(({ pair }) => !isNotRejected(pair));
  const shown = [...standing, ...fallen].filter(({ ranges }) => occupancy.take(ranges));
  return withLoneSentences(shown, occupancy, 0);
}
