// What the browser keeps. Each mark has a key of its own, so two tabs do not overwrite each other.
// All files may share one store, so keys name the run's input.

import { run } from "./state.js";

const prefixOf = (identity) => `paraext:${identity}:mark:`;
const savedAtKey = (identity) => `paraext:${identity}:saved`;
const EARLIER_REPORTS_KEY = `paraext:page:${location.pathname}`;

// Return what the action gives, or `otherwise` if storage is refused or full, or holds something
// else.
function withStorage(action, otherwise) {
  try {
    return action(localStorage) ?? otherwise;
  } catch {
    return otherwise;
  }
}

const readKey = (key, otherwise) =>
  withStorage((store) => JSON.parse(store.getItem(key)), otherwise);

// Store a value, or remove the key if there is none. Return whether that worked.
function writeKey(key, value) {
  return withStorage((store) => {
    // If the new value does not fit, the old one must not come back.
    store.removeItem(key);
    if (value) store.setItem(key, JSON.stringify(value));
    return true;
  }, false);
}

// A run's stored entries, the oldest first. An entry has its `id`, a `record`, the time `at` which
// it was made, and the verdict that the page had started with as `base`.
export function storedEntries(identity = run.identity) {
  const prefix = prefixOf(identity);
  return withStorage(Object.keys, [])
    .filter((key) => key.startsWith(prefix))
    .map((key) => ({ ...readKey(key), id: key.slice(prefix.length) }))
    .filter(({ record }) => record)
    .sort((x, y) => x.at - y.at);
}

export const storeEntry = (id, entry) => writeKey(prefixOf(run.identity) + id, entry);
export const savedAt = (identity = run.identity) => readKey(savedAtKey(identity), 0);
export const storeSavedAt = () => writeKey(savedAtKey(run.identity), Date.now());

// Call `react(id, entry)` when another tab changes a mark. A removed entry is null.
export function onEntryOfOtherTab(react) {
  const prefix = prefixOf(run.identity);
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(prefix)) react(key.slice(prefix.length), readKey(key, null));
  });
}

// The inputs of the reports that were opened at this address before.
const identitiesHere = () =>
  readKey(EARLIER_REPORTS_KEY, []).filter((identity) => identity !== run.identity);

// A list of entries for each earlier report at this address, which say whether they are `unsaved`.
// It also notes this report there.
export function entriesOfEarlierReports() {
  const earlier = identitiesHere().filter((identity) => storedEntries(identity).length);
  writeKey(EARLIER_REPORTS_KEY, [...earlier, run.identity]);
  return earlier.map((identity) =>
    storedEntries(identity).map((entry) => ({ ...entry, unsaved: entry.at > savedAt(identity) })),
  );
}

export const forgetEarlierReports = () => writeKey(EARLIER_REPORTS_KEY, [run.identity]);
