// A text with its fragments and search matches highlighted, both of which may overlap.

import { element } from "./dom.js";
import { view } from "./state.js";

export const LONGEST_IN_CELL = 1000;
const LONGEST_NEIGHBOUR = 300;
const AROUND_A_MATCH = 60;
const MOST_LATE_MATCHES = 20;
const MOST_PARTNERS_IN_TOOLTIP = 8;

// The [start, end] of each match of the search in a text.
export const matchesIn = (text) =>
  view.query
    ? [...text.matchAll(view.query.any)].map((match) => [
        match.index,
        match.index + match[0].length,
      ])
    : [];

// Make a paragraph with the spans and the search's matches highlighted. A span is as `seenFrom` or
// `conflictsIn` gives it, and `isActive` picks those to stress. Past `longest`, only what is around
// a match is kept.
export function highlightedText(text, spans = [], isActive = () => true, longest = Infinity) {
  const matches = matchesIn(text);
  const toCodePointEdge = (edge) => (text.codePointAt(edge - 1) > 0xffff ? edge + 1 : edge);
  const lateMatches = matches.filter(([, end]) => end > longest).slice(0, MOST_LATE_MATCHES);
  const keptRanges = [
    [0, longest],
    ...lateMatches.map(([a, b]) => [a - AROUND_A_MATCH, b + AROUND_A_MATCH]),
  ].map(([start, end]) => [
    toCodePointEdge(Math.max(start, 0)),
    toCodePointEdge(Math.min(end, text.length)),
  ]);
  const shownMatches = matches.filter(([start]) => within(keptRanges, start));
  const edges = [
    [text.length],
    ...keptRanges,
    ...shownMatches,
    ...spans.map(({ side }) => [side.start, side.end]),
  ];
  const cuts = [...new Set(edges.flat())].sort((a, b) => a - b);
  const paragraph = element("p", { className: "text", dir: "auto" });
  cuts.slice(1).forEach((end, k) => {
    const start = cuts[k];
    if (!within(keptRanges, start)) {
      if (within(keptRanges, start - 1)) paragraph.append("…");
      return;
    }
    const covering = spans.filter(({ side }) => side.start <= start && end <= side.end);
    let piece = text.slice(start, end);
    if (within(shownMatches, start)) piece = searchHit(piece);
    paragraph.append(covering.length ? highlightedSpan(piece, covering, isActive) : piece);
  });
  return paragraph;
}

// The sentence before or after a pair's side, if there is one.
export const contextText = (text) =>
  text &&
  element(
    "div",
    { className: "neighbour" },
    highlightedText(text, [], undefined, LONGEST_NEIGHBOUR),
  );

export const within = (ranges, at) => ranges.some(([start, end]) => start <= at && at < end);
export const searchHit = (piece) => element("b", { className: "found" }, piece);

// Highlight a piece that these spans cover, with their partners as its tooltip.
function highlightedSpan(piece, spans, isActive) {
  if (spans.every(({ missing }) => missing))
    return element(
      "mark",
      { className: "missing", title: "None of its best partners has this" },
      piece,
    );
  return highlightedPair(
    piece,
    spans.filter(({ missing }) => !missing),
    isActive,
  );
}

function highlightedPair(piece, spans, isActive) {
  const partnerOf = ({ other, conflict }) =>
    conflict ? `≠ ${other.text} (${conflict})` : `≈ ${other.text}`;
  const title = [...new Set(spans.map(partnerOf))].slice(0, MOST_PARTNERS_IN_TOOLTIP).join("\n");
  const stress = spans.some(isActive) ? "active" : "";
  const className = spans.some(({ conflict }) => conflict) ? "conflict" : stress;
  return element("mark", { title, className }, piece);
}
