// Elements, figures and events. Nothing on this page is parsed as HTML, so users' text stays text.

export const byId = (id) => document.getElementById(id);
export const readBlock = (id) => JSON.parse(byId(id).textContent);

// Make an element. Children that are empty, null or false are left out.
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

// Wrap text so that its direction does not affect the text around it.
export const bidiIsolate = (text) => element("bdi", {}, text);
export const formatNumber = (number) => number.toLocaleString("en");

// A number with its noun, as in "1 link" or "1,200 links".
export const formatCount = (number, noun) =>
  `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

// Round a score as the page displays it. Filters compare this value.
export const roundScore = (score) => Math.round(score * 100) / 100;
export const formatScore = (score) => roundScore(score).toFixed(2);

// Grey a button out, or restore it. Unlike `disabled`, this leaves the focus on a button that has
// just reached its last page.
export function setAvailable(button, available) {
  button.ariaDisabled = String(!available);
}

// Fill a notice with the parts that are not empty, and hide it if there is none.
export function showNotice(id, parts) {
  byId(id).textContent = parts.filter(Boolean).join(" ");
  byId(id).hidden = !byId(id).textContent;
}

const STATUS_DURATION = 5000; // Milliseconds.
let statusTimer = 0;

// Show a text in the status line for a few seconds.
export function showStatus(text) {
  byId("said").textContent = text;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => byId("said").replaceChildren(), STATUS_DURATION);
}

// The page's own events. "moved": the place changed. "went": it changed, and Back should return.
// "arrived": the address was followed. "marked": marks changed. "reloaded": many did, so lists are
// made again. "undone": a step was. "follow" asks to go to a sentence, and "open" to show a pair in the table.
const events = new EventTarget();
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const on = (name, react) => events.addEventListener(name, ({ detail }) => react(detail));
