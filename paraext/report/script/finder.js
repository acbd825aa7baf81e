// Finding a side of a correction in a document that may have changed. The rules are those of
// `corrections/fitting.py`, and `tests/test_fitting.py` has the cases of both.

import { passageOf, spanOf } from "./group.js";
import { kindOf, sizeOf, startOf } from "./records.js";

const EDGE = "(?!(?<=[0-9A-Za-zÀ-ԯ])[0-9A-Za-zÀ-ԯ])"; // Not inside a European word.
const ALIKE = { " ": "\\p{White_Space}+", '"': '["“”„]', "'": "['‘’]" };

const textKey = (text) =>
  text
    .normalize("NFC")
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/\p{White_Space}+/gu, " ")
    .trim();
const lengthOf = (text) => [...text].length;
const sliceOf = (text, { start, end }) => [...text].slice(start, end).join("");
const hasAt = (text, side, part) =>
  side.end <= lengthOf(text) && textKey(sliceOf(text, side)) === textKey(part);

function patternOf(part) {
  const escaped = textKey(part).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(EDGE + escaped.replace(/[ "']/g, (own) => ALIKE[own]) + EDGE, "gu");
}

function keysOf(doc) {
  doc.keys ??= doc.texts.map(textKey);
  return doc.keys;
}

// Where so many sentences in a row are the text.
function startsOf(doc, text, size) {
  const keys = keysOf(doc);
  const joinedAt = (start) =>
    keys
      .slice(start, start + size)
      .filter(Boolean)
      .join(" ");
  doc.runs ??= [];
  doc.runs[size] ??= Map.groupBy(keys.slice(size - 1).keys(), joinedAt);
  return doc.runs[size].get(textKey(text)) ?? [];
}

// A fragment's text may be its own, or its sentence's.
function isPart(doc, side) {
  const { text, start, end } = side;
  if (text === undefined || kindOf(side) !== "fragments") return false;
  if (lengthOf(text.trim()) > end - start) return false;
  return start > 0 || !startsOf(doc, text, 1).includes(side.sentence);
}

// The sentences that have the text as stated, and those with it at other offsets.
function placesOf(doc, side) {
  const [{ text }, start, size] = [side, startOf(side), sizeOf(side)];
  if (text === undefined) return [start + size <= doc.texts.length ? [start] : [], []];
  if (!isPart(doc, side)) return [startsOf(doc, text, size), []];
  const [key, pattern, exact, loose] = [textKey(text), patternOf(text), [], []];
  keysOf(doc).forEach((own, index) => {
    if (!key || !own.includes(key)) return;
    if (hasAt(doc.texts[index], side, text)) exact.push(index);
    else if (own.search(pattern) >= 0) loose.push(index);
  });
  return [exact, loose];
}

// The sentence's span, or why there is none.
function spanIn(sentence, side) {
  const whole = side.text ?? sentence.text;
  const own = isPart(sentence.doc, side);
  if (!own && side.end > lengthOf(whole)) return "its offsets are past the end of its sentence";
  const part = own ? whole : sliceOf(whole, side);
  if (hasAt(sentence.text, side, part)) return spanOf(sentence, side.start, side.end);
  const [match, other] = sentence.text.matchAll(patternOf(part));
  if (!match || other) return "its text has no single new place in its sentence";
  const first = lengthOf(sentence.text.slice(0, match.index));
  return spanOf(sentence, first, first + lengthOf(match[0]));
}

export class Finder {
  shifts = new Map();

  constructor(group, doc) {
    Object.assign(this, { group, doc });
  }

  // A text that stands only once shows how far those around it have moved.
  learn(side) {
    const [[exact, loose], start] = [placesOf(this.doc, side), startOf(side)];
    if (side.text !== undefined && exact.length === 1 && (!loose.length || exact[0] === start))
      this.shifts.set(start, exact[0] - start);
  }

  // The side as it is now, or why there is none.
  find(side, stale) {
    const start = this.start(side, stale);
    if (typeof start === "string") return start;
    const sentence = this.group.sentences[this.doc.first + start];
    if (kindOf(side) === "fragments") return spanIn(sentence, side);
    return side.sentences ? passageOf(sentence, sizeOf(side)) : sentence;
  }

  // The marked sentences next to it, of which the first is the nearer.
  neighbours(side) {
    const start = startOf(side);
    let [before, after] = [-Infinity, Infinity];
    for (const own of this.shifts.keys()) {
      if (own <= start) before = Math.max(before, own);
      if (own >= start) after = Math.min(after, own);
    }
    const both = start - before <= after - start ? [before, after] : [after, before];
    return both.filter(Number.isFinite);
  }

  expected(side) {
    return startOf(side) + (this.shifts.get(this.neighbours(side)[0]) ?? 0);
  }

  isPinned(side) {
    return new Set(this.neighbours(side).map((own) => this.shifts.get(own))).size === 1;
  }

  start(side, stale) {
    const { doc } = this;
    const [exact, loose] = placesOf(doc, side);
    if (exact.length === 1 && !loose.length) return exact[0];
    if (side.text === undefined) return "its sentence is past the end of the document";
    if (!exact.length && !loose.length) return "its text is not in the document";
    if (stale) return "it is stale, and its text has no single place";
    const expected = this.expected(side);
    const found = exact.length ? [...exact, ...loose.filter((own) => own === expected)] : loose;
    const differ = isPart(doc, side) && new Set(found.map((own) => doc.keys[own])).size > 1;
    if (differ && !(found.includes(expected) && this.isPinned(side)))
      return "its text is in several sentences";
    if (!exact.length && !found.includes(expected))
      return "its text is only in another sentence, at other offsets";
    const distance = (own) => Math.abs(own - expected);
    const [first, second] = found.toSorted((x, y) => distance(x) - distance(y));
    if (distance(first) === distance(second))
      return "its text stands twice, and neither is in its place";
    return first;
  }
}
