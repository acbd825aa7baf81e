// Finding what a correction is about: by its text, as near to the stated index as may be.

import { groupAt, passageOf, positionOf, spanOf } from "./group.js";
import { kindOf } from "./records.js";
import { groupNumbers, run } from "./state.js";

const collapsed = (text) => text.trim().replace(/\s+/g, " ");

function plainAt(doc, index) {
  doc.plain ??= [];
  doc.plain[index] ??= collapsed(doc.texts[index]);
  return doc.plain[index];
}

// For each kind, the side that starts at a sentence if it has that text there.
const SIDE_AT = {
  links: (sentence, text) => plainAt(sentence.doc, sentence.index) === text && sentence,
  fragments(sentence, text, { start, end }) {
    const plain = plainAt(sentence.doc, sentence.index);
    if (!plain.includes(text) || end > [...sentence.text].length) return null;
    const span = spanOf(sentence, start, end);
    return (plain === text || collapsed(span.text) === text) && span;
  },
  segments(sentence, text) {
    const { doc, index } = sentence;
    for (
      let [k, at] = [index, 0];
      k < doc.texts.length && text.startsWith(plainAt(doc, k), at);
      k++
    ) {
      at += plainAt(doc, k).length + 1;
      if (at > text.length) return passageOf(sentence, k + 1 - index);
      if (text[at - 1] !== " ") break;
    }
    return null;
  },
};

// The side, or why there is none.
function findSide(group, side) {
  const doc = group.documents.find(({ name }) => name === side.doc);
  if (!doc) return "its document is not in the group";
  const [stated, count] = [side.sentence ?? side.sentences[0], doc.texts.length];
  if (stated >= count && group.sentences.length < group.totals.sentences) {
    return "it is past the rows on this page";
  }
  const [text, sideAt, middle] = [
    collapsed(side.text),
    SIDE_AT[kindOf(side)],
    Math.min(stated, count),
  ];
  const tryAt = (k) => k >= 0 && k < count && sideAt(group.sentences[doc.first + k], text, side);
  for (let distance = 0; distance <= count; distance++) {
    const found = tryAt(middle - distance) || tryAt(middle + distance);
    if (found) return found;
  }
  return "its text is not in the document";
}

// The kind, group and sides of a record's pair, or else the `reason` why it has none here.
export function fit(record) {
  if (!groupNumbers.has(record.group)) return { reason: "its group is not on this page" };
  const kind = kindOf(record.a);
  if (!run.kinds.includes(kind)) return { reason: `this run has no ${kind}` };
  if (record.a.doc === record.b.doc) return { reason: "both its sides are in one document" };
  const group = groupAt(groupNumbers.get(record.group));
  const sides = [findSide(group, record.a), findSide(group, record.b)];
  const reason = sides.find((side) => typeof side === "string");
  if (reason) return { reason };
  const [a, b] = sides.sort((x, y) => positionOf(x) - positionOf(y));
  return { kind, group, a, b };
}
