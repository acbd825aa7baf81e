// The run, and where the reader is in it.

import { readBlock } from "./dom.js";

// The page's index: see `_blocks` in report/page.py.
export const run = readBlock("index");
export const groupNumbers = new Map(run.groups.map((name, number) => [name, number]));

export const view = {
  name: "table", // Or "plot", "segments", "changes", "pairs" or "lexicon".
  group: null,
  lowest: -Infinity, // Links that score less are hidden.
  query: null,
  matches: null, // During a search, the group's sentences that match, in the table's order.
  firstColumn: 0,
  cursor: null, // The row and column of the table's tab stop.
  selected: null,
  linking: null, // The sentence that waits for a partner.
  pairing: null, // The number of the row of Segments that waits for one.
};

export const inSheet = () => view.name !== "table" && view.name !== "plot";

// A page of chosen groups shows no mark of another, even one that the browser has.
export const belongsOnPage = ({ group }) => !run.chosen || groupNumbers.has(group);
