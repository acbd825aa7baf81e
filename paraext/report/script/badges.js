// What is shown of a pair beside its text: its score, what is known of it, and its mark's buttons.

import { displayed, element, isolated, say } from "./dom.js";
import { isAdded, sentenceOf, verdictOf } from "./group.js";
import { markPair } from "./marks.js";

const LABELS = {
  NP: "noun phrase",
  VP: "verb phrase",
  PP: "prepositional phrase",
  ADJP: "adjective phrase",
  S: "clause",
  SBAR: "subordinate clause",
  X: "mixed kinds of phrase",
};
const SIGNS = { accept: "✓", reject: "✗" };
const DONE = { accept: "Accepted", reject: "Rejected" };

export const labelName = (label) => LABELS[label] ?? label;
export const classOf = (pair) => verdictOf(pair) ?? "";

export function scoreText(pair) {
  if (pair.score !== undefined) return displayed(pair.score);
  return isAdded(pair) ? "added" : "not in run";
}

export function scoreBadge(pair) {
  const text = [SIGNS[pair.verdict], scoreText(pair)].filter(Boolean).join(" ");
  const title = pair.score === undefined ? "" : `Score ${pair.score}`;
  return element("span", { className: `score ${classOf(pair)}`, title }, text);
}

export function placeName(side) {
  const { doc, index } = sentenceOf(side);
  const place = side.size > 1 ? `sentences ${index}–${index + side.size - 1}` : `sentence ${index}`;
  return [isolated(doc.name), `, ${place}`];
}

export function judge(pair, verdict) {
  markPair(pair, verdict);
  say(`${DONE[verdict] ?? "Unmarked"} the ${pair.kind.slice(0, -1)}.`);
}

// A second press takes the mark off. Keys do the same, so Tab passes these by.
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
        onclick: () => judge(pair, pair.verdict === verdict ? undefined : verdict),
      },
      SIGNS[verdict],
    );
  const buttons = [button("accept", "Accept", "A"), button("reject", "Reject", "R")];
  return element("span", { className: "buttons" }, ...buttons);
}
