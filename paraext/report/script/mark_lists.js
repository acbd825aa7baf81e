// The lists of marks at the top: those that fit nowhere, contradict another, or were overwritten.

import { contradictionsAmong } from "./contradictions.js";
import { bidiIsolate, byId, element, formatCount, formatNumber, showStatus } from "./dom.js";
import { changeMarks, marks, withVerdict } from "./marks.js";
import { startOf } from "./records.js";

const MOST_LISTED = 200;
const LONGEST_QUOTE = 80;
const MARK_STATES = { accept: "accepted", reject: "rejected", undefined: "unmarked" };

// The nodes that name a mark's group and quote its sides.
function quoteMark({ record: { group, a, b } }) {
  const nodesOf = (side) => {
    const { doc, text } = side;
    if (text === undefined) return [bidiIsolate(doc), `, sentence ${startOf(side)}`];
    const quote = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
    return [bidiIsolate(doc), " “", bidiIsolate(quote), "”"];
  };
  return [bidiIsolate(group), " / ", ...nodesOf(a), " and ", ...nodesOf(b)];
}

function removeButton(mark) {
  const onclick = () => {
    changeMarks([withVerdict(mark, undefined)]);
    showStatus("Removed the mark. Undo brings it back.");
  };
  return element("button", { className: "remove", onclick }, "Remove");
}

// Fill a folded list, with the nodes that `contentOf` gives for each entry. An empty one is hidden.
function showList(id, summary, entries, contentOf) {
  const items = entries
    .slice(0, MOST_LISTED)
    .map((entry) => element("li", {}, ...contentOf(entry)));
  const unlisted = entries.length - items.length;
  if (unlisted) items.push(element("li", {}, `And ${formatNumber(unlisted)} more.`));
  const box = byId(id);
  box.hidden = !entries.length;
  box.querySelector("summary").textContent = summary;
  box.querySelector("ul").replaceChildren(...items);
}

export function listDoubtfulMarks() {
  const all = [...marks.values()];
  const misfits = all.filter(({ reason }) => reason);
  showList(
    "misfits",
    `${formatCount(misfits.length, "mark")} could not be placed on this page. Saving keeps every mark.`,
    misfits,
    (mark) => [removeButton(mark), ...quoteMark(mark), `: ${mark.reason}`],
  );
  const contradictions = contradictionsAmong(all);
  const line = (mark) =>
    element(
      "p",
      {},
      removeButton(mark),
      `${MARK_STATES[mark.record.verdict]}: `,
      ...quoteMark(mark),
    );
  showList(
    "contradictions",
    `${formatCount(contradictions.length, "contradiction")} between marks. Remove one mark of each two.`,
    contradictions,
    (two) => two.map(line),
  );
}

// List the marks that these are about to change.
export function listOverwritten(incoming) {
  const verdictNow = ({ id }) => marks.get(id)?.record.verdict;
  const changed = incoming.filter(
    (mark) => verdictNow(mark) && verdictNow(mark) !== mark.record.verdict,
  );
  showList(
    "overwritten",
    `That changed ${formatNumber(changed.length)} of your marks. Undo takes it back.`,
    changed,
    (mark) => [
      ...quoteMark(mark),
      `: was ${MARK_STATES[verdictNow(mark)]}, now ${MARK_STATES[mark.record.verdict]}`,
    ],
  );
  return changed.length;
}
