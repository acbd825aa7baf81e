// A text with its fragments and search matches marked, both of which may overlap.

import { element } from "./dom.js";
import { view } from "./state.js";

export const LONGEST_IN_CELL = 1000;
const AROUND_A_MATCH = 60;
const MOST_LATE_MATCHES = 20;
const MOST_PARTNERS_IN_TOOLTIP = 8;

export const matchesIn = (text) =>
  view.query
    ? [...text.matchAll(view.query.any)].map((own) => [own.index, own.index + own[0].length])
    : [];

// `isActive` picks the spans to stress. Past `longest`, only what is around a match is kept.
export function markedText(text, spans = [], isActive = () => true, longest = Infinity) {
  const found = matchesIn(text);
  const whole = (edge) => (text.codePointAt(edge - 1) > 0xffff ? edge + 1 : edge);
  const late = found.filter(([, end]) => end > longest).slice(0, MOST_LATE_MATCHES);
  const kept = [
    [0, longest],
    ...late.map(([a, b]) => [a - AROUND_A_MATCH, b + AROUND_A_MATCH]),
  ].map(([start, end]) => [whole(Math.max(start, 0)), whole(Math.min(end, text.length))]);
  const shown = found.filter(([start]) => within(kept, start));
  const edges = [[text.length], ...kept, ...shown, ...spans.map(({ own }) => [own.start, own.end])];
  const cuts = [...new Set(edges.flat())].sort((a, b) => a - b);
  const paragraph = element("p", { className: "text", dir: "auto" });
  cuts.slice(1).forEach((end, k) => {
    const start = cuts[k];
    if (!within(kept, start)) {
      if (within(kept, start - 1)) paragraph.append("…");
      return;
    }
    const covering = spans.filter(({ own }) => own.start <= start && end <= own.end);
    let piece = text.slice(start, end);
    if (within(shown, start)) piece = foundText(piece);
    paragraph.append(covering.length ? markedSpan(piece, covering, isActive) : piece);
  });
  return paragraph;
}

export const within = (ranges, at) => ranges.some(([start, end]) => start <= at && at < end);
export const foundText = (piece) => element("b", { className: "found" }, piece);

function markedSpan(piece, spans, isActive) {
  const partners = new Set(spans.map(({ other }) => `≈ ${other.text}`));
  const title = [...partners].slice(0, MOST_PARTNERS_IN_TOOLTIP).join("\n");
  return element("mark", { title, className: spans.some(isActive) ? "active" : "" }, piece);
}
