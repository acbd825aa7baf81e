// What the run holds, and what the run or this page left out.

import { bidiIsolate, byId, element, formatCount, formatNumber, showNotice } from "./dom.js";
import { isNotRejected, linkOf, reachesScore } from "./group.js";
import { run, view } from "./state.js";

const countedNouns = () => ["sentence", ...run.kinds.map((kind) => kind.slice(0, -1))];
const formatList = (parts) => new Intl.ListFormat("en").format(parts);

// A phrase such as "26 of 60 sentences" for each noun of which the page has less than the total.
function describeShortfalls(singulars, shownCount, totals) {
  const short = singulars.filter((noun) => shownCount(`${noun}s`) < totals[`${noun}s`]);
  return short.map(
    (noun) => `${formatNumber(shownCount(`${noun}s`))} of ${formatCount(totals[`${noun}s`], noun)}`,
  );
}

// Fill in the header: the run's counts and settings, what the page leaves out, and the problems.
export function describeRun() {
  const kinds = ["group", ...countedNouns()];
  const sizes = (counts) => kinds.map((kind) => formatCount(counts[`${kind}s`], kind));
  const settings = run.method && `${run.method} method, ${run.similarity} similarity`;
  byId("summary").textContent = [...sizes(run.counts), settings].filter(Boolean).join(" · ");
  byId("fragment-help").hidden = !run.kinds.includes("fragments");

  const short = describeShortfalls(kinds, (kind) => run.shown[kind], run.counts);
  const limits = formatList([
    ...sizes(run.budget),
    formatCount(run.budget.characters, "character"),
  ]);
  showNotice("left-out", [
    (run.chosen || run.overBudget) && short.length && `This page shows ${formatList(short)}.`,
    run.overBudget && `A page holds at most ${limits}.`,
    run.overBudget && "Choose groups with: paraext report RUN --group NAME",
    run.marksElsewhere &&
      `It leaves out ${formatCount(run.marksElsewhere, "mark")} of other groups, and so does Save.`,
    !run.groups.length && "There is no group to show.",
  ]);
  listProblems(run);
}

function listProblems({ problems, problemCounts }) {
  const { failed = 0, skipped = 0, warnings = 0 } = problemCounts;
  const box = byId("problems");
  box.hidden = !problems.length;
  box.querySelector("summary").textContent = formatList([
    ...(failed ? [`${formatCount(failed, "group")} failed`] : []),
    ...(skipped ? [`${formatNumber(skipped)} skipped (groups or documents)`] : []),
    ...(warnings ? [formatCount(warnings, "warning")] : []),
  ]);
  const items = problems.map(({ kind, group, doc = null, reason }) => {
    const place = [bidiIsolate(group), ...(doc === null ? [] : [" / ", bidiIsolate(doc)])];
    const verb = kind === "warnings" ? "" : ` ${kind}`;
    return element("li", {}, ...place, `${verb}: `, bidiIsolate(reason));
  });
  const unlisted = failed + skipped + warnings - problems.length;
  if (unlisted) items.push(element("li", {}, `run.json lists ${formatNumber(unlisted)} more.`));
  box.querySelector("ul").replaceChildren(...items);
}

// Show a notice if the current group is cut or has no table.
export function describeGroup() {
  const { group } = view;
  const short = describeShortfalls(countedNouns(), (kind) => group.sizes[kind], group.totals);
  showNotice("group-notice", [
    short.length && `This group is cut to its first rows and best scores: ${formatList(short)}.`,
    ["cluster", "random"].includes(run.method) &&
      `The ${run.method} method makes no table, so each sentence has its own row.`,
  ]);
}

// Fill in the group's summary, counting what reaches the lowest score and is not rejected.
export function countLinks() {
  const { group, lowest } = view;
  let links = 0;
  // With half a million links, calls to `isNotRejected` would slow the slider.
  for (const link of group.links) {
    if (reachesScore(link, lowest) && (link.outcome ?? link.verdict) !== "reject") links++;
  }
  const fragments = group.fragments.filter(
    (fragment) => isNotRejected(fragment) && reachesScore(linkOf(fragment) ?? {}, lowest),
  ).length;
  const part = (count, total, noun) =>
    (count < total ? `${formatNumber(count)} of ` : "") + formatCount(total, noun);
  byId("group-summary").textContent = [
    formatCount(group.documents.length, "document"),
    formatCount(group.rows.length, "row"),
    part(links, group.links.length, "link"),
    ...(run.kinds.includes("fragments")
      ? [part(fragments, group.fragments.length, "fragment")]
      : []),
  ].join(" · ");
}
