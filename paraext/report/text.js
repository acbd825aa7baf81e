// Text into elements. Nothing on this page is parsed as HTML, so users' text stays text.

const MOST_PARTNERS_IN_TOOLTIP = 8;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const figure = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const isolated = (text) => element("bdi", {}, text);

// A sentence with its fragments and search matches marked, both of which may overlap.
// `isActive` picks the fragments to stress.
function markedText(text, fragments, pattern, isActive, longest = Infinity) {
  let length = Math.min(text.length, longest);
  if (text.codePointAt(length - 1) > 0xffff) length += 1;
  const edges = new Set([0, length]);
  const found = new Uint8Array(length);
  for (const match of pattern ? text.matchAll(pattern) : []) {
    if (match.index >= length) break;
    const end = match.index + match[0].length;
    edges.add(match.index).add(end);
    found.fill(1, match.index, end);
  }
  for (const { own } of fragments) edges.add(own.start).add(own.end);

  const cuts = [...edges].filter((edge) => edge <= length).sort((a, b) => a - b);
  const paragraph = element("p", { className: "text", dir: "auto" });
  cuts.slice(1).forEach((end, k) => {
    const start = cuts[k];
    const covering = fragments.filter(({ own }) => own.start <= start && end <= own.end);
    let piece = text.slice(start, end);
    if (found[start]) piece = element("b", { className: "found" }, piece);
    paragraph.append(covering.length ? mark(piece, covering, isActive) : piece);
  });
  if (length < text.length) paragraph.append("…");
  return paragraph;
}

function mark(piece, fragments, isActive) {
  const partners = new Set(fragments.map(({ other }) => `≈ ${other.text}`));
  const title = [...partners].slice(0, MOST_PARTNERS_IN_TOOLTIP).join("\n");
  return element("mark", { title, className: fragments.some(isActive) ? "active" : "" }, piece);
}

// Unlike `disabled`, this leaves the focus on a button that has just reached its last page.
function setAvailable(button, available) {
  button.ariaDisabled = String(!available);
}
