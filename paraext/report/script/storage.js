// What the browser keeps. Each mark has a key of its own, so two tabs do not overwrite each other.
// All files may share one store, so keys name the run's input.

import { run } from "./state.js";

const prefixOf = (identity) => `paraext:${identity}:mark:`;
const SAVED = `paraext:${run.identity}:saved`;
const EARLIER = `paraext:page:${location.pathname}`;

// What the action gives, or `otherwise` if storage is refused or full, or holds something else.
function tried(action, otherwise) {
  try {
    return action(localStorage) ?? otherwise;
  } catch {
    return otherwise;
  }
}

const readKey = (key, otherwise) => tried((store) => JSON.parse(store.getItem(key)), otherwise);

function writeKey(key, value) {
  return tried((store) => {
    // If the new value does not fit, the old one must not come back.
    store.removeItem(key);
    if (value) store.setItem(key, JSON.stringify(value));
    return true;
  }, false);
}

// An entry has a `record`, the time `at` which it was made, and the verdict that the page had
// started with as `base`. The oldest is first.
export function storedEntries(identity = run.identity) {
  const prefix = prefixOf(identity);
  return tried(Object.keys, [])
    .filter((key) => key.startsWith(prefix))
    .map((key) => ({ ...readKey(key), id: key.slice(prefix.length) }))
    .filter(({ record }) => record)
    .sort((x, y) => x.at - y.at);
}

export const storeEntry = (id, entry) => writeKey(prefixOf(run.identity) + id, entry);
export const savedAt = () => readKey(SAVED, 0);
export const storeSavedAt = () => writeKey(SAVED, Date.now());

export function onEntryOfOtherTab(react) {
  const prefix = prefixOf(run.identity);
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(prefix)) react(key.slice(prefix.length), readKey(key, null));
  });
}

// The inputs of the reports that were opened at this address before.
const identitiesHere = () => readKey(EARLIER, []).filter((own) => own !== run.identity);

// A list for each.
export function entriesOfEarlierReports() {
  const earlier = identitiesHere().filter((own) => storedEntries(own).length);
  writeKey(EARLIER, [...earlier, run.identity]);
  return earlier.map((own) => storedEntries(own));
}

export const forgetEarlierReports = () => writeKey(EARLIER, [run.identity]);
