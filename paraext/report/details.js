// The selected sentence with its links, their scores and their fragment pairs.

const LINKS_AT_A_TIME = 30;

function drawDetails(view, follow) {
  const { selected, lowest } = view;
  byId("help").hidden = Boolean(selected);
  byId("details").hidden = byId("close").hidden = !selected;
  byId("selection").classList.toggle("open", Boolean(selected));
  if (!selected) {
    byId("selection-title").textContent = "Links";
    byId("details").replaceChildren();
    return;
  }
  const links = linksOf(selected, lowest);
  const below = selected.links.length - links.length;
  byId("selection-title").textContent =
    counted(links.length, "link") + (below ? `, and ${figure(below)} with a lower score` : "");

  const list = element("ol", {});
  const more = element("button", { id: "more" }, "More links");
  const extend = () => {
    const next = links.slice(list.children.length, list.children.length + LINKS_AT_A_TIME);
    const items = next.map((link) => linkItem(view, link, follow));
    list.append(...items);
    more.hidden = list.children.length === links.length;
    return items;
  };
  more.onclick = () => extend()[0].querySelector("button").focus();
  extend();
  const source = element(
    "div",
    { className: "source" },
    element("div", { className: "place" }, ...placeName(view, selected)),
    stressedText(view, selected, links),
  );
  byId("details").replaceChildren(source, list, more);
  byId("details").scrollTop = 0;
}

function placeName({ group }, { column, index }) {
  return [isolated(group.documents[column].name), `, sentence ${index}`];
}

function stressedText({ pattern }, sentence, links) {
  const fragments = links.flatMap((link) => fragmentsOf(link, sentence));
  return markedText(sentence.text, fragments, pattern, () => true);
}

function linkItem(view, link, follow) {
  const partner = partnerOf(link, view.selected);
  const button = element(
    "button",
    { className: "place", title: "Go to this sentence", onclick: () => follow(partner) },
    ...placeName(view, partner),
  );
  return element(
    "li",
    {},
    scoreBadge(link.score),
    button,
    ...(link.relation ? [verdictNote(link, partner)] : []),
    stressedText(view, partner, [link]),
    ...fragmentsOf(link, view.selected)
      .sort((a, b) => a.own.start - b.own.start)
      .map(fragmentPair),
  );
}

const SAYS = {
  equivalent: "says the same",
  narrower: "says more",
  broader: "says less",
  other: "differs",
};
const BETWEEN = { narrower: "says more than", broader: "says less than", other: "differs from" };

function verdictNote(link, partner) {
  const says = SAYS[relationFrom(link, partner, link.relation)];
  return element("small", { className: "verdict" }, ` ${says}; meaning ${link.meaning.toFixed(2)}`);
}

function fragmentPair({ own, other, label, score, relation }) {
  const side = ({ text, resolved }) => [
    isolated(text),
    ...(resolved ? [" ", element("i", {}, "(", isolated(resolved), ")")] : []),
  ];
  return element(
    "p",
    { className: "fragment" },
    ...side(own),
    element("b", {}, ` ${BETWEEN[relation] ?? "≈"} `),
    ...side(other),
    " ",
    element("small", {}, `${label} ${score.toFixed(2)}`),
  );
}
