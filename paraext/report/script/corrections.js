// The corrections file: JSON Lines, a record for each marked pair.

import { kindOf, placeKey, withoutRemoved } from "./records.js";
import { run } from "./state.js";

const isIndex = (value) => Number.isInteger(value) && value >= 0;

// Read a name, which may be written as a number. Throw `message` if there is none.
function parseName(record, key, message) {
  const value = record?.[key];
  if (value === "" || !["string", "number"].includes(typeof value)) throw new Error(message);
  return String(value).trim().normalize("NFC");
}

// Check a correction's side, and normalise its document's name. `name` is "a" or "b".
function parseSide(side, name) {
  const doc = parseName(side, "doc", `"${name}" needs a "doc"`);
  const { text = "", sentence, sentences = [sentence], start, end } = side;
  if (typeof text !== "string") throw new Error(`"${name}" has a "text" that is not a string`);
  const follows = (index, k) => isIndex(index) && index === sentences[0] + k;
  if (!Array.isArray(sentences) || !sentences.length || !sentences.every(follows)) {
    throw new Error(`"${name}" needs a "sentence", or "sentences" that follow each other`);
  }
  const isSpan = isIndex(start) && isIndex(end) && start < end && !side.sentences;
  if ((start !== undefined || end !== undefined) && !isSpan) {
    throw new Error(`"${name}" of a fragment needs one "sentence", a "start" and a later "end"`);
  }
  return { ...side, doc };
}

const asPassage = ({ sentence, ...side }) => ({ sentences: [sentence], ...side });

// Parse a line into a list of one record, or of none if its verdict is empty and not `removed`.
function parseLine(line) {
  const { verdict: written, removed } = JSON.parse(line) ?? {};
  const verdict = written === null ? "" : String(written).trim().toLowerCase();
  if (!verdict && removed !== true) return [];
  if (verdict && verdict !== "accept" && verdict !== "reject") {
    throw new Error('"verdict" must be "accept" or "reject"');
  }
  const record = { group: run.defaultGroup, ...JSON.parse(line, (_, value) => value ?? undefined) };
  const group = parseName(record, "group", '"group" must be a name or a number');
  const sides = [parseSide(record.a, "a"), parseSide(record.b, "b")];
  const kinds = new Set(sides.map(kindOf));
  if (kinds.has("fragments") && kinds.size > 1) {
    throw new Error('both sides of a fragment need "start" and "end"');
  }
  const [a, b] = kinds.has("segments") ? sides.map(asPassage) : sides;
  return [withoutRemoved({ ...record, group, a, b, verdict })];
}

// Parse a file's text into records. Throw an error that names the first bad line.
export function parseCorrections(text) {
  return text.split(/\r\n?|\n/).flatMap((line, k) => {
    try {
      return line.trim() ? parseLine(line.trim()) : [];
    } catch (error) {
      const cause = error instanceof SyntaxError ? "it is not JSON" : error.message;
      throw new Error(`line ${k + 1}: ${cause}`);
    }
  });
}

// Sort a copy by group, then by the places of both sides, then by their texts.
export function sortRecords(records) {
  const keyed = records.map((record) => {
    const { group, a, b } = record;
    return { record, key: [group, ...placeKey(a), ...placeKey(b), a.text ?? "", b.text ?? ""] };
  });
  keyed.sort((x, y) => {
    const k = x.key.findIndex((part, at) => part !== y.key[at]);
    if (k < 0) return 0;
    return x.key[k] < y.key[k] ? -1 : 1;
  });
  return keyed.map(({ record }) => record);
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`);
