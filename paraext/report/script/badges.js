// What is shown of a pair beside its text: its score, what is known of it, and its mark's buttons.

import { bidiIsolate, element, formatScore, showStatus } from "./dom.js";
import { isAdded, sentenceOf, verdictOf } from "./group.js";
import { markPair } from "./marks.js";

const LABEL_NAMES = {
  NP: "noun phrase",
  VP: "verb phrase",
  PP: "prepositional phrase",
  ADJP: "adjective phrase",
  S: "clause",
  SBAR: "subordinate clause",
  X: "mixed kinds of phrase",
};
const VERDICT_SIGNS = { accept: "✓", reject: "✗" };
const VERDICT_WORDS = { accept: "Accepted", reject: "Rejected" };

export const labelName = (label) => LABEL_NAMES[label] ?? label;
export const verdictClass = (pair) => verdictOf(pair) ?? "";

// A pair's score, or why it has none.
export function scoreText(pair) {
  if (pair.score !== undefined) return formatScore(pair.score);
  return isAdded(pair) ? "added" : "not in run";
}

export function scoreBadge(pair) {
  const text = [VERDICT_SIGNS[pair.verdict], scoreText(pair)].filter(Boolean).join(" ");
  const title = pair.score === undefined ? "" : `Score ${pair.score}`;
  return element("span", { className: `score ${verdictClass(pair)}`, title }, text);
}

// The note that names the kinds of a pair's conflicts, if it has any.
export function conflictNote({ conflicts }) {
  const kinds = [...new Set(conflicts?.map(({ kind }) => kind))];
  return (
    kinds.length && element("small", { className: "conflicts" }, ` conflict: ${kinds.join(", ")}`)
  );
}

// The nodes that name a side's document and sentences.
export function placeName(side) {
  const { doc, index } = sentenceOf(side);
  const place = side.size > 1 ? `sentences ${index}–${index + side.size - 1}` : `sentence ${index}`;
  return [bidiIsolate(doc.name), `, ${place}`];
}

// Mark a pair, or unmark it if there is no verdict, and say so.
export function giveVerdict(pair, verdict) {
  markPair(pair, verdict);
  showStatus(`${VERDICT_WORDS[verdict] ?? "Unmarked"} the ${pair.kind.slice(0, -1)}.`);
}

// A pair's Accept and Reject buttons. A second press takes the mark off. Keys do the same, so Tab
// passes these by.
export function markButtons(pair) {
  const button = (verdict, name, key) =>
    element(
      "button",
      {
        className: verdict,
        tabIndex: -1,
        ariaLabel: name,
        title: `${name} (${key})`,
        ariaPressed: String(pair.verdict === verdict),
        onclick: () => giveVerdict(pair, pair.verdict === verdict ? undefined : verdict),
      },
      VERDICT_SIGNS[verdict],
    );
  const buttons = [button("accept", "Accept", "A"), button("reject", "Reject", "R")];
  return element("span", { className: "buttons" }, ...buttons);
}
