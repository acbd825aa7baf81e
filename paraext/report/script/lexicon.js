// The lexicon of the page's groups, with the current entry's examples beside it.

import { placeName } from "./badges.js";
import {
  bidiIsolate,
  byId,
  element,
  emit,
  formatCount,
  formatNumber,
  formatScore,
  on,
  showNotice,
} from "./dom.js";
import { groupAt, linkBetween, sentenceOf, spanOf } from "./group.js";
import { currentItem, focusSheet, sheet, showSheet } from "./sheet.js";
import { run, view } from "./state.js";
import { highlightedText } from "./text.js";
import { bringIntoWindow } from "./virtual_table.js";

const MOST_DOCS_IN_CELL = 5;
let entryWithExamples = null; // The entry that the pane shows.

// Draw the entries that match the search, with the cursor on the one of that number if it does.
export function showLexicon(number) {
  const entries = run.lexicon.entries.filter(
    ({ phrases }) => !view.query || view.query.isIn(...phrases),
  );
  const layout = {
    titles: ["Count", "Phrase", "Paraphrase"],
    pairOf: () => undefined,
    cellsOf: ({ phrases, count, score, docs }) => ({
      note: [
        element("b", {}, formatNumber(count)),
        element("small", {}, `score ${formatScore(score)}`),
      ],
      sides: phrases.map((phrase, side) => [highlightedText(phrase), docsNote(docs[side])]),
    }),
    summary: ({ length }) => formatCount(length, "rewording"),
    enter: () => byId("examples").querySelector("button")?.focus(),
  };
  const position = entries.findIndex((entry) => entry.number === number);
  showSheet(layout, entries, position);
  drawExamples();
}

// The note that names the documents that use a phrase most, each with its count.
function docsNote(docs) {
  const named = docs
    .slice(0, MOST_DOCS_IN_CELL)
    .flatMap(([name, count], k) => [
      k && ", ",
      bidiIsolate(name),
      `\u00a0(${formatNumber(count)})`,
    ]);
  return element("p", { className: "facts" }, ...named, docs.length > MOST_DOCS_IN_CELL && ", …");
}

function drawExamples() {
  const entry = currentItem();
  entryWithExamples = entry;
  const [phrase, paraphrase] = entry?.phrases.map(bidiIsolate) ?? [];
  const title = entry ? ["Examples of ", phrase, " ≈ ", paraphrase] : ["Examples"];
  byId("examples-title").replaceChildren(...title);
  const list = byId("examples").querySelector("ol");
  list.replaceChildren(...(entry?.examples.map(exampleItem) ?? []));
  list.scrollTop = 0;
}

// An example's list item: its two sentences, each under a button that shows the link in the table.
function exampleItem([number, ...places]) {
  const group = groupAt(number);
  const spans = places.map(([column, index, start, end]) =>
    spanOf(group.sentences[group.documents[column].first + index], start, end),
  );
  const pair = linkBetween(...spans.map(sentenceOf));
  const sides = spans.flatMap((side, k) => {
    const other = spans[1 - k];
    const onclick = () => emit("open", { pair, side });
    const button = element(
      "button",
      { className: "place", title: "Show it in the table", onclick },
      ...(run.groups.length > 1 ? [bidiIsolate(group.name), " / "] : []),
      ...placeName(side),
    );
    return [button, highlightedText(side.sentence.text, [{ side, other }])];
  });
  return element("li", {}, ...sides);
}

// Say so if the lexicon is less than the run's.
function describeLimits({ entries, more, links }) {
  const isPart = links < run.counts.links;
  const source = links < run.shown.links ? "first " : "";
  showNotice("lexicon-limits", [
    isPart &&
      `This lexicon is from the page’s ${source}${formatCount(links, "link")}, ` +
        `of ${formatNumber(run.counts.links)} in the run.`,
    more && `It lists only the ${formatCount(entries.length, "commonest rewording")}.`,
    (isPart || more) && "Get all of it with: paraext export RUN --lexicon -o lexicon.csv",
  ]);
}

export function connectLexicon() {
  run.lexicon.entries.forEach((entry, number) => {
    entry.number = number;
  });
  describeLimits(run.lexicon);
  on("moved", () => {
    if (view.name === "lexicon" && currentItem() !== entryWithExamples) drawExamples();
  });
  // On a narrow screen the examples are under the list.
  sheet.body.addEventListener("click", () => {
    if (view.name === "lexicon") bringIntoWindow(byId("examples"));
  });
  byId("examples").onkeydown = ({ key }) => {
    if (key === "Escape") focusSheet();
  };
}
