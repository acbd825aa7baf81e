// What a group's marks mean for its segments, by the rules of `corrections/applying.py`.

import { isNotRejected, linkBetween, newPair, passageOf, positionOf, sentenceOf } from "./group.js";
import { idOf, recordOf } from "./records.js";
import { run } from "./state.js";

const sideOrder = (x, y) => positionOf(x) - positionOf(y) || x.size - y.size;
const sentencesIn = ({ sentence: { doc, index }, size }, { sentences }) =>
  sentences.slice(doc.first + index, doc.first + index + size);

// A segment's claims: each of its sentences, with the document of its partners. No two segments may
// share one.
export const claimsOf = ({ a, b }) =>
  [
    [a, b],
    [b, a],
  ].flatMap(([side, other]) =>
    Array.from(
      { length: side.size ?? 1 },
      (_, k) => `${positionOf(side) + k} ${sentenceOf(other).column}`,
    ),
  );

const linksIn = ({ group, a, b }) =>
  sentencesIn(a, group)
    .flatMap((x) => sentencesIn(b, group).map((y) => linkBetween(x, y)))
    .filter(Boolean);

// A map from each claim to the run's segment that has it.
function segmentsByClaim(group) {
  const entriesOf = (segment) => claimsOf(segment).map((claim) => [claim, segment]);
  group.holders ??= new Map(group.segments.slice(0, group.sizes.segments).flatMap(entriesOf));
  return group.holders;
}

// The run's segments that share a sentence with this one, once for each such sentence.
export const runSegmentsAt = (pair) =>
  claimsOf(pair).flatMap((claim) => segmentsByClaim(pair.group).get(claim) ?? []);

// The one object for the segment with these sides: the run's, or else the first that was asked for.
export function segmentLike(pair) {
  const { pairsById } = pair.group;
  const id = idOf(recordOf(pair));
  if (!pairsById.has(id))
    pairsById.set(id, runSegmentsAt(pair).find((held) => idOf(recordOf(held)) === id) ?? pair);
  return pairsById.get(id);
}

// The segment of a link's two sentences alone.
const segmentOf = ({ group, a, b }) =>
  segmentLike(newPair("segments", group, passageOf(a, 1), passageOf(b, 1)));

// Give each pair whose fate follows from other marks its `outcome`. A segment goes with a rejected
// link or segment inside it, and gives way to an accepted one. An accepted link between two
// sentences that are left alone becomes a segment, which is among the `implied`.
export function settleSegments(group) {
  for (const pair of group.settled) pair.outcome = undefined;
  Object.assign(group, { settled: [], implied: [] });
  const settle = (pair, outcome) => {
    pair.outcome = outcome;
    group.settled.push(pair);
  };
  const pairsMarked = (kind, verdict) =>
    [...group.pairsById.values()]
      .filter((pair) => pair.kind === kind && pair.verdict === verdict)
      .sort((x, y) => sideOrder(x.a, y.a) || sideOrder(x.b, y.b));
  const taken = new Map();
  const take = (pair) => {
    for (const claim of claimsOf(pair)) taken.set(claim, pair);
  };

  for (const pair of pairsMarked("segments", "accept")) {
    if (claimsOf(pair).some((claim) => taken.has(claim))) {
      settle(pair, "reject");
      continue;
    }
    take(pair);
    for (const holder of runSegmentsAt(pair)) if (!holder.verdict) settle(holder, "reject");
  }
  for (const pair of [...pairsMarked("links", "reject"), ...pairsMarked("segments", "reject")]) {
    const holders = runSegmentsAt(pair);
    const isInsideOne = holders.length === claimsOf(pair).length && new Set(holders).size === 1;
    if (isInsideOne && !holders[0].verdict) settle(holders[0], "reject");
  }
  const rejected = [...pairsMarked("segments", "reject"), ...group.settled];
  for (const pair of pairsMarked("links", "accept").map(segmentOf)) {
    if (pair.verdict || claimsOf(pair).some((claim) => taken.has(claim))) continue;
    if (runSegmentsAt(pair).some(isNotRejected)) continue;
    take(pair);
    settle(pair, "accept");
    group.implied.push(pair);
  }
  if (run.method !== "segments") return;
  // There the links are those that the segments hold.
  const keptLinks = new Set([...new Set(taken.values())].flatMap(linksIn));
  for (const link of rejected.filter(({ score }) => score !== undefined).flatMap(linksIn)) {
    if (!link.verdict && !keptLinks.has(link)) settle(link, "reject");
  }
}
