// A group's sentences and pairs, parsed from its block of JSON when it is first needed.
// A pair is a link, a fragment or a segment. A link's sides are sentences, and the others' sides
// have a `sentence`: the one that holds the fragment, or the segment's first.
// A document is called `doc` in all modules, since `document` is the browser's.

import { readBlock, roundScore } from "./dom.js";
import { shortNames } from "./names.js";

const parsedGroups = [];

export function groupAt(number) {
  parsedGroups[number] ??= parseGroup(number);
  return parsedGroups[number];
}

// Build a group from its block, whose form `Group` in report/groups.py describes.
function parseGroup(number) {
  const data = readBlock(`group-${number}`);
  const group = {
    ...data,
    number,
    rows: [],
    sentences: [],
    pairsById: new Map(), // The pairs that marks have referred to.
    settled: [], // The pairs with an `outcome`, which follows from other marks.
    implied: [], // The segments that follow from accepted links.
  };
  const { rows, sentences } = group; // A row has its sentences by column.
  const labels = shortNames(data.documents.map(({ name }) => name));
  data.documents.forEach((doc, column) => {
    doc.label = labels[column];
    doc.first = sentences.length;
    doc.texts.forEach((text, index) => {
      const sentence = { text, index, doc, column, row: doc.rows[index], links: [] };
      sentences.push(sentence);
      rows[sentence.row] ??= {};
      rows[sentence.row][column] = sentence;
    });
  });
  data.coverage.forEach(([covered, missing, partners], position) => {
    const nearest = partners.map(([other, score]) => ({ other: sentences[other], score }));
    Object.assign(sentences[position], { covered, missing, nearest });
  });
  // Links come best first, so each sentence's own are sorted too.
  group.links = data.links.map(([a, b, score, ...judgement]) =>
    attachToSentences(
      judged(newPair("links", group, sentences[a], sentences[b], score), judgement),
    ),
  );
  group.fragments = data.fragments.map(([i, j, score, label, a, b, relation, wording]) => {
    const [aSpan, bSpan] = [spanOf(sentences[i], ...a), spanOf(sentences[j], ...b)];
    const fragment = newPair("fragments", group, aSpan, bSpan, score, relation, wording);
    fragment.label = label;
    return attachToSentences(fragment);
  });
  group.segments = data.segments.map(([a, aSize, b, bSize, score, ...judgement]) => {
    const sides = [passageOf(sentences[a], aSize), passageOf(sentences[b], bSize)];
    return judged(newPair("segments", group, ...sides, score), judgement);
  });
  const kinds = ["sentences", "links", "fragments", "segments"];
  group.sizes = Object.fromEntries(kinds.map((kind) => [kind, group[kind].length]));
  return group;
}

// Give a link or a segment the values of its judgement, and return it.
function judged(pair, [meaning, relation, wording, conflicts]) {
  return Object.assign(pair, { meaning, relation, wording, conflicts });
}

// Make a pair. One that the run lacks has no score.
export function newPair(kind, group, a, b, score, relation, wording) {
  return { kind, group, a, b, score, relation, wording, verdict: undefined };
}

// Add a link or a fragment to the lists of both its sentences, and return it. A sentence lists its
// `links`, and its `fragments` if it has any.
export function attachToSentences(pair) {
  const { kind, a, b } = pair;
  if (kind === "segments") return pair;
  for (const sentence of [a, b].map(sentenceOf)) {
    sentence[kind] ??= [];
    sentence[kind].push(pair);
  }
  return pair;
}

// Make a fragment's side. `first` and `last` count code points, as the run does, and `start` and
// `end` count UTF-16 units, as JavaScript does.
export function spanOf(sentence, first, last, resolved) {
  const points = /[\ud800-\udbff]/.test(sentence.text) ? [...sentence.text] : null;
  const units = (offset) => (points ? points.slice(0, offset).join("").length : offset);
  const [start, end] = [units(first), units(last)];
  return { sentence, first, last, start, end, text: sentence.text.slice(start, end), resolved };
}

// Make a segment's side: `size` sentences from this one on.
export function passageOf(sentence, size) {
  const { doc, index } = sentence;
  return { sentence, size, text: doc.texts.slice(index, index + size).join(" ") };
}

export const sentenceOf = (side) => side.sentence ?? side;

// The position of a side's sentence in the group's documents laid end to end.
export const positionOf = (side) => sentenceOf(side).doc.first + sentenceOf(side).index;
export const partnerOf = (link, sentence) => (link.a === sentence ? link.b : link.a);
export const linkBetween = (a, b) => a.links.find((link) => partnerOf(link, a) === b);

// The link between a fragment's sentences. A fragment need not have one.
export const linkOf = ({ kind, a, b }) =>
  kind === "fragments" ? linkBetween(a.sentence, b.sentence) : undefined;
export const fragmentsOf = ({ a, b }) =>
  a.fragments?.filter((fragment) => fragment.b.sentence === b) ?? [];
export const unlinkedFragments = ({ fragments = [] }) =>
  fragments.filter((fragment) => !linkOf(fragment));
export const pairsOf = (group, kind) =>
  kind === "segments" ? [...group.segments, ...group.implied] : group[kind];

// The verdict that holds for a pair. A fragment falls with its link, unless it has a mark of its
// own.
export const verdictOf = (pair) =>
  pair.outcome ?? pair.verdict ?? (linkOf(pair)?.verdict === "reject" ? "reject" : undefined);
export const isNotRejected = (pair) => verdictOf(pair) !== "reject";

// Whether the pair is accepted and the run lacks it.
export const isAdded = (pair) => pair.score === undefined && verdictOf(pair) === "accept";

// Whether a pair's displayed score is at least `lowest`. A pair with no score always passes.
export const reachesScore = ({ score }, lowest) => !(roundScore(score) < lowest);
export const linksOf = (sentence, lowest) =>
  sentence.links.filter((link) => reachesScore(link, lowest));

const CONVERSE_RELATIONS = { narrower: "broader", broader: "narrower" };

// A pair as one of its sentences sees it: that sentence's `side`, the `other`, and the relation of
// the first to the second.
export function seenFrom(sentence, pair) {
  const { a, b, relation } = pair;
  return sentenceOf(a) === sentence
    ? { pair, side: a, other: b, relation }
    : { pair, side: b, other: a, relation: CONVERSE_RELATIONS[relation] ?? relation };
}

// The fragments that are not rejected, as the sentence sees them.
export const spansIn = (sentence, fragments) =>
  fragments.filter(isNotRejected).map((fragment) => seenFrom(sentence, fragment));

// A link's or a segment's conflicts, as spans of its `side`, each with its `conflict`'s kind.
export function conflictsIn(side, pair) {
  const [own, other] = side === pair.a ? "ab" : "ba";
  return (pair.conflicts ?? []).map((conflict) => ({
    pair,
    conflict: conflict.kind,
    side: spanOf(pair[own], ...conflict[own]),
    other: spanOf(pair[other], ...conflict[other]),
  }));
}

const MOSTLY_COVERED = 0.5;

// Whether no other document tells a sentence: it has no link, and its partners lack most of it.
export const isToldOnce = ({ links, covered }) =>
  covered < MOSTLY_COVERED && !links.some(isNotRejected);

// The spans to highlight in a sentence: the fragments and the conflicts of these links, the
// fragments without a link, and what no other document has.
export const shownSpans = (sentence, links) => [
  ...spansIn(sentence, [...links.flatMap(fragmentsOf), ...unlinkedFragments(sentence)]),
  ...links.filter(isNotRejected).flatMap((link) => conflictsIn(sentence, link)),
  ...(sentence.missing ?? []).map((span) => ({ side: spanOf(sentence, ...span), missing: true })),
];
