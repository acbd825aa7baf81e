// What a group's marks mean for its segments, by the rules of `corrections/applying.py`.

import { linkBetween, newPair, passageOf, positionOf, stands } from "./group.js";
import { idOf, recordOf } from "./records.js";
import { run } from "./state.js";

const sideOrder = (x, y) => positionOf(x) - positionOf(y) || x.size - y.size;
const sentencesIn = ({ sentence: { doc, index }, size }, { sentences }) =>
  sentences.slice(doc.first + index, doc.first + index + size);

// Each of its sentences, with the document of its partners. No two segments may share one.
const claimsOf = ({ a, b }) =>
  [
    [a, b],
    [b, a],
  ].flatMap(([{ sentence, size }, other]) =>
    Array.from({ length: size }, (_, k) => `${positionOf(sentence) + k} ${other.sentence.column}`),
  );

const linksIn = ({ group, a, b }) =>
  sentencesIn(a, group)
    .flatMap((x) => sentencesIn(b, group).map((y) => linkBetween(x, y)))
    .filter(Boolean);

function holdersOf(group) {
  const claims = (own) => claimsOf(own).map((claim) => [claim, own]);
  group.holders ??= new Map(group.segments.slice(0, group.sizes.segments).flatMap(claims));
  return group.holders;
}

// The segment of a link's two sentences alone.
function segmentOf({ group, a, b }) {
  const pair = newPair("segments", group, passageOf(a, 1), passageOf(b, 1));
  const id = idOf(recordOf(pair));
  const held = holdersOf(group).get(claimsOf(pair)[0]);
  const same = held && idOf(recordOf(held)) === id;
  if (!group.marked.has(id)) group.marked.set(id, same ? held : pair);
  return group.marked.get(id);
}

// A segment goes with a rejected link inside it, and gives way to an accepted one. An accepted link
// between two sentences that are left alone becomes a segment, which is among the `implied`.
// Each pair whose fate follows from other marks gets it as its `outcome`.
export function settleSegments(group) {
  for (const pair of group.settled) pair.outcome = undefined;
  Object.assign(group, { settled: [], implied: [] });
  const settle = (pair, outcome) => {
    pair.outcome = outcome;
    group.settled.push(pair);
  };
  const marked = (kind, verdict) =>
    [...group.marked.values()]
      .filter((own) => own.kind === kind && own.verdict === verdict)
      .sort((x, y) => sideOrder(x.a, y.a) || sideOrder(x.b, y.b));
  const holders = holdersOf(group);
  const taken = new Map();
  const take = (pair) => {
    for (const claim of claimsOf(pair)) taken.set(claim, pair);
  };
  const holdersAt = (pair) => claimsOf(pair).flatMap((claim) => holders.get(claim) ?? []);

  for (const pair of marked("segments", "accept")) {
    if (claimsOf(pair).some((claim) => taken.has(claim))) {
      settle(pair, "reject");
      continue;
    }
    take(pair);
    for (const own of holdersAt(pair)) if (!own.verdict) settle(own, "reject");
  }
  for (const link of marked("links", "reject")) {
    const [x, y] = holdersAt(segmentOf(link));
    if (x && x === y && !x.verdict) settle(x, "reject");
  }
  const gone = [...marked("segments", "reject"), ...group.settled];
  for (const pair of marked("links", "accept").map(segmentOf)) {
    if (pair.verdict || claimsOf(pair).some((claim) => taken.has(claim))) continue;
    if (holdersAt(pair).some(stands)) continue;
    take(pair);
    settle(pair, "accept");
    group.implied.push(pair);
  }
  if (run.method !== "segments") return;
  // There the links are those that the segments hold.
  const held = new Set([...new Set(taken.values())].flatMap(linksIn));
  for (const link of gone.filter(({ score }) => score !== undefined).flatMap(linksIn)) {
    if (!link.verdict && !held.has(link)) settle(link, "reject");
  }
}
