// Marks that cannot both be right, by the rules of `corrections/contradictions.py`.

import { positionOf } from "./group.js";
import { claimsOf } from "./segments.js";

const endOf = (side) => positionOf(side) + (side.size ?? 1);
const sideHolds = (outer, inner) =>
  positionOf(outer) <= positionOf(inner) && endOf(inner) <= endOf(outer);

// Each accepted pair with a rejected one inside it, or with a segment that overlaps it, as two
// marks.
export function contradictionsAmong(allMarks) {
  const located = allMarks.filter(({ pair }) => pair && pair.kind !== "fragments");
  const keysOf = ({ pair }) => claimsOf(pair).map((claim) => `${pair.group.number} ${claim}`);
  const isSegment = ({ pair }) => pair.kind === "segments";
  if (!located.some(isSegment)) return [];
  const holders = new Map();
  const found = [];
  for (const mark of located.filter(({ record }) => record.verdict === "accept")) {
    const others = new Set(keysOf(mark).flatMap((key) => holders.get(key) ?? []));
    if (isSegment(mark)) found.push(...[...others].filter(isSegment).map((other) => [other, mark]));
    for (const key of keysOf(mark)) holders.set(key, [...(holders.get(key) ?? []), mark]);
  }
  for (const mark of located.filter(({ record }) => record.verdict === "reject")) {
    for (const holder of holders.get(keysOf(mark)[0]) ?? []) {
      if (sideHolds(holder.pair.a, mark.pair.a) && sideHolds(holder.pair.b, mark.pair.b))
        found.push([holder, mark]);
    }
  }
  return found;
}
