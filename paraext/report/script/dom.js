// Elements, figures and events. Nothing on this page is parsed as HTML, so users' text stays text.

export const byId = (id) => document.getElementById(id);
export const readBlock = (id) => JSON.parse(byId(id).textContent);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const isolated = (text) => element("bdi", {}, text);
export const figure = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

// Filters compare what the page displays.
export const rounded = (score) => Math.round(score * 100) / 100;
export const displayed = (score) => rounded(score).toFixed(2);

// Unlike `disabled`, this leaves the focus on a button that has just reached its last page.
export function setAvailable(button, available) {
  button.ariaDisabled = String(!available);
}

export function notify(id, parts) {
  byId(id).textContent = parts.filter(Boolean).join(" ");
  byId(id).hidden = !byId(id).textContent;
}

const SAID_FOR = 5000; // Milliseconds.
let fading = 0;

export function say(text) {
  byId("said").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => byId("said").replaceChildren(), SAID_FOR);
}

export function listDocuments(selects, documents) {
  selects.forEach((select, column) => {
    select.replaceChildren(...documents.map(({ name }) => new Option(name)));
    select.selectedIndex = Math.min(column, documents.length - 1);
  });
}

const events = new EventTarget();
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const on = (name, react) => events.addEventListener(name, ({ detail }) => react(detail));
