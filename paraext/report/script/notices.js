// What the run holds, and what the run or this page left out.

import { byId, counted, element, figure, isolated, notify } from "./dom.js";
import { linkOf, reaches, stands } from "./group.js";
import { run, view } from "./state.js";

const nouns = () => ["sentence", ...run.kinds.map((kind) => kind.slice(0, -1))];
const joined = (parts) => new Intl.ListFormat("en").format(parts);

function shortfalls(kinds, shown, totals) {
  const short = kinds.filter((kind) => shown(`${kind}s`) < totals[`${kind}s`]);
  return short.map((k) => `${figure(shown(`${k}s`))} of ${counted(totals[`${k}s`], k)}`);
}

export function describeRun() {
  const kinds = ["group", ...nouns()];
  const sizes = (counts) => kinds.map((kind) => counted(counts[`${kind}s`], kind));
  const settings = `${run.method} method, ${run.similarity} similarity`;
  byId("summary").textContent = [...sizes(run.counts), settings].join(" · ");
  byId("fragment-help").hidden = !run.kinds.includes("fragments");

  const short = shortfalls(kinds, (kind) => run.shown[kind], run.counts);
  const limits = joined([...sizes(run.budget), counted(run.budget.characters, "character")]);
  notify("left-out", [
    (run.chosen || run.overBudget) && short.length && `This page shows ${joined(short)}.`,
    run.overBudget && `A page holds at most ${limits}.`,
    run.overBudget && "Choose groups with: paraext report RUN --group NAME",
    !run.groups.length && "There is no group to show.",
  ]);
  listProblems(run);
}

function listProblems({ problems, problemCounts }) {
  const { failed = 0, skipped = 0, warnings = 0 } = problemCounts;
  const box = byId("problems");
  box.hidden = !problems.length;
  box.querySelector("summary").textContent = joined([
    ...(failed ? [`${counted(failed, "group")} failed`] : []),
    ...(skipped ? [`${figure(skipped)} skipped (groups or documents)`] : []),
    ...(warnings ? [counted(warnings, "warning")] : []),
  ]);
  const items = problems.map(({ kind, group, doc = null, reason }) => {
    const place = [isolated(group), ...(doc === null ? [] : [" / ", isolated(doc)])];
    const verb = kind === "warnings" ? "" : ` ${kind}`;
    return element("li", {}, ...place, `${verb}: `, isolated(reason));
  });
  const rest = failed + skipped + warnings - problems.length;
  if (rest) items.push(element("li", {}, `run.json lists ${figure(rest)} more.`));
  box.querySelector("ul").replaceChildren(...items);
}

export function describeGroup() {
  const { group } = view;
  const short = shortfalls(nouns(), (kind) => group.sizes[kind], group.totals);
  notify("group-notice", [
    short.length && `This group is cut to its first rows and best scores: ${joined(short)}.`,
    ["cluster", "random"].includes(run.method) &&
      `The ${run.method} method makes no table, so each sentence has its own row.`,
  ]);
}

export function countLinks() {
  const { group, lowest } = view;
  let links = 0;
  // With half a million links, calls to `stands` would slow the slider.
  for (const link of group.links) {
    if (reaches(link, lowest) && (link.outcome ?? link.verdict) !== "reject") links++;
  }
  const fragments = group.fragments.filter(
    (own) => stands(own) && reaches(linkOf(own) ?? {}, lowest),
  ).length;
  const part = (count, total, noun) =>
    (count < total ? `${figure(count)} of ` : "") + counted(total, noun);
  byId("group-summary").textContent = [
    counted(group.documents.length, "document"),
    counted(group.rows.length, "row"),
    part(links, group.links.length, "link"),
    ...(run.kinds.includes("fragments")
      ? [part(fragments, group.fragments.length, "fragment")]
      : []),
  ].join(" · ");
}
