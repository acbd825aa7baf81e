// Finding a side of a correction in a document that may have changed. The rules are those of
// `corrections/finder.py`, and `tests/test_locating.py` has the cases of both.

import { passageOf, spanOf } from "./group.js";
import { kindOf, sizeOf, startOf } from "./records.js";

const WORD_EDGE = "(?!(?<=[0-9A-Za-zÀ-ԯ])[0-9A-Za-zÀ-ԯ])"; // Not inside a European word.
const CHARACTER_VARIANTS = { " ": "\\p{White_Space}+", '"': '["“”„]', "'": "['‘’]" };
const MOST_EDITED_IN_PLACE = 0.4;
const MOST_EDITED = 0.3;
const EDIT_REACH = 200;
const EDIT_MARGIN = 0.1;

// Normalise a text's composition, quotes and spacing, for comparing.
const textKey = (text) =>
  text
    .normalize("NFC")
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/\p{White_Space}+/gu, " ")
    .trim();
const codePointLength = (text) => [...text].length;
const codePointSlice = (text, { start, end }) => [...text].slice(start, end).join("");

// Whether `text` has `part` at the side's offsets.
const hasTextAt = (text, side, part) =>
  side.end <= codePointLength(text) && textKey(codePointSlice(text, side)) === textKey(part);

// A pattern that finds `part` as whole words, with any spacing and any kind of quote.
function patternOf(part) {
  const escaped = textKey(part).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(
    WORD_EDGE + escaped.replace(/[ "']/g, (character) => CHARACTER_VARIANTS[character]) + WORD_EDGE,
    "gu",
  );
}

function textKeysOf(doc) {
  doc.keys ??= doc.texts.map(textKey);
  return doc.keys;
}

// The indices from which `size` sentences in a row are the text.
function findPassageStarts(doc, text, size) {
  const keys = textKeysOf(doc);
  const joinedAt = (start) =>
    keys
      .slice(start, start + size)
      .filter(Boolean)
      .join(" ");
  doc.passageStarts ??= [];
  doc.passageStarts[size] ??= Map.groupBy(keys.slice(size - 1).keys(), joinedAt);
  return doc.passageStarts[size].get(textKey(text)) ?? [];
}

function triplesOf(key) {
  const letters = [...` ${key.toLowerCase()} `];
  return new Set(letters.slice(2).map((letter, k) => letters[k] + letters[k + 1] + letter));
}

// How much a text, given by its triples, differs from `size` sentences: from 0 to 1.
function differenceAt(doc, start, size, triples) {
  doc.triples ??= {};
  doc.triples[[start, size]] ??= triplesOf(
    textKeysOf(doc)
      .slice(start, start + size)
      .join(" "),
  );
  const other = doc.triples[[start, size]];
  const shared = [...triples].filter((triple) => other.has(triple)).length;
  return 1 - (2 * shared) / Math.max(triples.size + other.size, 1);
}

// Whether the side is a fragment whose `text` is the fragment's, and not its sentence's.
function hasFragmentText(doc, side) {
  const { text, start, end } = side;
  if (text === undefined || kindOf(side) !== "fragments") return false;
  if (codePointLength(text.trim()) > end - start) return false;
  return start > 0 || !findPassageStarts(doc, text, 1).includes(side.sentence);
}

// Two lists of indices: the sentences that have the side's text as stated, and those with it at
// other offsets.
function findOccurrences(doc, side) {
  const { text } = side;
  const start = startOf(side);
  const size = sizeOf(side);
  if (text === undefined) return [start + size <= doc.texts.length ? [start] : [], []];
  if (!hasFragmentText(doc, side)) return [findPassageStarts(doc, text, size), []];
  const key = textKey(text);
  const pattern = patternOf(text);
  const [exact, loose] = [[], []];
  textKeysOf(doc).forEach((sentenceKey, index) => {
    if (!key || !sentenceKey.includes(key)) return;
    if (hasTextAt(doc.texts[index], side, text)) exact.push(index);
    else if (sentenceKey.search(pattern) >= 0) loose.push(index);
  });
  return [exact, loose];
}

// Find a fragment's span in its sentence, or say why there is none.
function locateSpan(sentence, side) {
  const statedText = side.text ?? sentence.text;
  const textIsFragment = hasFragmentText(sentence.doc, side);
  if (!textIsFragment && side.end > codePointLength(statedText))
    return "its offsets are past the end of its sentence";
  const part = textIsFragment ? statedText : codePointSlice(statedText, side);
  if (hasTextAt(sentence.text, side, part)) return spanOf(sentence, side.start, side.end);
  const [match, secondMatch] = sentence.text.matchAll(patternOf(part));
  if (!match || secondMatch) return "its text has no single new place in its sentence";
  const first = codePointLength(sentence.text.slice(0, match.index));
  return spanOf(sentence, first, first + codePointLength(match[0]));
}

// A finder of sides in one document. Give every side to `recordShift` before the first `find`.
export class Finder {
  shifts = new Map(); // From a sentence's stated index to how far it has moved.

  constructor(group, doc) {
    Object.assign(this, { group, doc });
  }

  // Note how far a side has moved, if its text stands only once. That shows how far those around it
  // have moved.
  recordShift(side) {
    const [exact, loose] = findOccurrences(this.doc, side);
    const start = startOf(side);
    if (side.text !== undefined && exact.length === 1 && (!loose.length || exact[0] === start))
      this.shifts.set(start, exact[0] - start);
  }

  // Return the side as it is now (a sentence, a span or a passage), or why there is none.
  find(side, stale) {
    const start = this.findStart(side, stale);
    if (typeof start === "string") return start;
    const sentence = this.group.sentences[this.doc.first + start];
    if (kindOf(side) === "fragments") return locateSpan(sentence, side);
    return side.sentences ? passageOf(sentence, sizeOf(side)) : sentence;
  }

  // The nearest indices before and after the side whose shift is known, the nearer first.
  neighbours(side) {
    const start = startOf(side);
    let [before, after] = [-Infinity, Infinity];
    for (const index of this.shifts.keys()) {
      if (index <= start) before = Math.max(before, index);
      if (index >= start) after = Math.min(after, index);
    }
    const both = start - before <= after - start ? [before, after] : [after, before];
    return both.filter(Number.isFinite);
  }

  // Where the side starts if it has moved as far as its nearest neighbour.
  expectedStart(side) {
    return startOf(side) + (this.shifts.get(this.neighbours(side)[0]) ?? 0);
  }

  // Whether the side has neighbours, and they have all moved equally far.
  isPinned(side) {
    return new Set(this.neighbours(side).map((index) => this.shifts.get(index))).size === 1;
  }

  // The start of the one passage that the side's text may have become by a small edit.
  findEdited(side) {
    const { doc, shifts } = this;
    const [size, expected, triples] = [
      sizeOf(side),
      this.expectedStart(side),
      triplesOf(textKey(side.text)),
    ];
    const near = [];
    const last = Math.min(expected + EDIT_REACH, doc.texts.length - size);
    for (let start = Math.max(expected - EDIT_REACH, 0); start <= last; start++)
      near.push({ start, difference: differenceAt(doc, start, size, triples) });
    const [best, second] = near.sort((x, y) => x.difference - y.difference);
    if (!best || second?.difference - best.difference < EDIT_MARGIN) return undefined;
    const most = best.start === expected ? MOST_EDITED_IN_PLACE : MOST_EDITED;
    const isAnother = [...shifts].some(
      ([start, shift]) => start + shift === best.start && start !== startOf(side),
    );
    return best.difference <= most / size && !isAnother ? best.start : undefined;
  }

  // Return the index of the side's first sentence today, or why there is none.
  findStart(side, stale) {
    const { doc } = this;
    const [exact, loose] = findOccurrences(doc, side);
    if (exact.length === 1 && !loose.length) return exact[0];
    if (side.text === undefined) return "its sentence is past the end of the document";
    if (!exact.length && !loose.length) {
      const edited = stale || hasFragmentText(doc, side) ? undefined : this.findEdited(side);
      return edited ?? "its text is not in the document";
    }
    if (stale) return "it is stale, and its text has no single place";
    const expected = this.expectedStart(side);
    const candidates = exact.length
      ? [...exact, ...loose.filter((index) => index === expected)]
      : loose;
    const differ =
      hasFragmentText(doc, side) && new Set(candidates.map((index) => doc.keys[index])).size > 1;
    if (differ && !(candidates.includes(expected) && this.isPinned(side)))
      return "its text is in several sentences";
    if (!exact.length && !candidates.includes(expected))
      return "its text is only in another sentence, at other offsets";
    const distance = (index) => Math.abs(index - expected);
    const [first, second] = candidates.toSorted((x, y) => distance(x) - distance(y));
    if (distance(first) === distance(second))
      return "its text stands twice, and neither is in its place";
    return first;
  }
}
