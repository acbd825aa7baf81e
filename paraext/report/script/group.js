// A group's sentences and pairs, parsed from its block of JSON when it is first needed.
// A pair is a link, a fragment or a segment. A link's sides are sentences, and the others' sides
// have a `sentence`: the one that holds the fragment, or the segment's first.

import { readBlock, rounded } from "./dom.js";

const opened = [];

export function groupAt(number) {
  opened[number] ??= openGroup(number);
  return opened[number];
}

function openGroup(number) {
  const data = readBlock(`group-${number}`);
  const group = {
    ...data,
    number,
    rows: [],
    sentences: [],
    marked: new Map(),
    settled: [],
    implied: [],
  };
  const { rows, sentences } = group; // A row has its sentences by column.
  data.documents.forEach((doc, column) => {
    doc.first = sentences.length;
    doc.texts.forEach((text, index) => {
      const sentence = { text, index, doc, column, row: doc.rows[index], links: [] };
      sentences.push(sentence);
      rows[sentence.row] ??= {};
      rows[sentence.row][column] = sentence;
    });
  });
  // Links come best first, so each sentence's own are sorted too.
  group.links = data.links.map(([a, b, score, meaning, relation, wording]) => {
    const link = newPair("links", group, sentences[a], sentences[b], score, relation, wording);
    link.meaning = meaning;
    return attach(link);
  });
  group.fragments = data.fragments.map(([i, j, score, label, a, b, relation, wording]) => {
    const [x, y] = [spanOf(sentences[i], ...a), spanOf(sentences[j], ...b)];
    const fragment = newPair("fragments", group, x, y, score, relation, wording);
    fragment.label = label;
    return attach(fragment);
  });
  group.segments = data.segments.map(([a, aSize, b, bSize, score]) =>
    newPair(
      "segments",
      group,
      passageOf(sentences[a], aSize),
      passageOf(sentences[b], bSize),
      score,
    ),
  );
  const kinds = ["sentences", "links", "fragments", "segments"];
  group.sizes = Object.fromEntries(kinds.map((kind) => [kind, group[kind].length]));
  return group;
}

// One that the run lacks has no score.
export function newPair(kind, group, a, b, score, relation, wording) {
  return { kind, group, a, b, score, relation, wording, verdict: undefined };
}

// A sentence lists its `links`, and its `fragments` if it has any.
export function attach(pair) {
  const { kind, a, b } = pair;
  for (const sentence of kind === "segments" ? [] : [a, b].map(sentenceOf)) {
    sentence[kind] ??= [];
    sentence[kind].push(pair);
  }
  return pair;
}

// The run counts code points, `first` and `last`, and JavaScript counts UTF-16 units.
export function spanOf(sentence, first, last, resolved) {
  const points = /[\ud800-\udbff]/.test(sentence.text) ? [...sentence.text] : null;
  const units = (offset) => (points ? points.slice(0, offset).join("").length : offset);
  const [start, end] = [units(first), units(last)];
  return { sentence, first, last, start, end, text: sentence.text.slice(start, end), resolved };
}

export function passageOf(sentence, size) {
  const { doc, index } = sentence;
  return { sentence, size, text: doc.texts.slice(index, index + size).join(" ") };
}

export const sentenceOf = (side) => side.sentence ?? side;
export const positionOf = (side) => sentenceOf(side).doc.first + sentenceOf(side).index;
export const partnerOf = (link, sentence) => (link.a === sentence ? link.b : link.a);
export const linkBetween = (a, b) => a.links.find((link) => partnerOf(link, a) === b);

// A fragment need not have a link.
export const linkOf = ({ kind, a, b }) =>
  kind === "fragments" ? linkBetween(a.sentence, b.sentence) : undefined;
export const fragmentsOf = ({ a, b }) => a.fragments?.filter((own) => own.b.sentence === b) ?? [];
export const looseFragments = ({ fragments = [] }) => fragments.filter((own) => !linkOf(own));
export const pairsOf = (group, kind) =>
  kind === "segments" ? [...group.segments, ...group.implied] : group[kind];

// A fragment falls with its link, unless it has a mark of its own.
export const verdictOf = (pair) =>
  pair.outcome ?? pair.verdict ?? (linkOf(pair)?.verdict === "reject" ? "reject" : undefined);
export const stands = (pair) => verdictOf(pair) !== "reject";
export const isAdded = (pair) => pair.score === undefined && verdictOf(pair) === "accept";

export const reaches = ({ score }, lowest) => !(rounded(score) < lowest);
export const linksOf = (sentence, lowest) => sentence.links.filter((link) => reaches(link, lowest));

const TURNED = { narrower: "broader", broader: "narrower" };

// A pair as one of its sentences sees it.
export function seenFrom(sentence, pair) {
  const { a, b, relation } = pair;
  return sentenceOf(a) === sentence
    ? { pair, own: a, other: b, relation }
    : { pair, own: b, other: a, relation: TURNED[relation] ?? relation };
}

export const spansIn = (sentence, fragments) =>
  fragments.filter(stands).map((own) => seenFrom(sentence, own));

// Those of these links of a sentence, and those without a link.
export const shownSpans = (sentence, links) =>
  spansIn(sentence, [...links.flatMap(fragmentsOf), ...looseFragments(sentence)]);
