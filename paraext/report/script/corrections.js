// The corrections file: JSON Lines, a record for each marked pair.

import { kindOf, placeKey } from "./records.js";
import { run } from "./state.js";

const isIndex = (value) => Number.isInteger(value) && value >= 0;

function nameIn(record, key, fault) {
  const value = record?.[key];
  if (value === "" || !["string", "number"].includes(typeof value)) throw new Error(fault);
  return String(value).trim().normalize("NFC");
}

function parseSide(side, name) {
  const doc = nameIn(side, "doc", `"${name}" needs a "doc"`);
  const { text = "", sentence, sentences = [sentence], start, end } = side;
  if (typeof text !== "string") throw new Error(`"${name}" has a "text" that is not a string`);
  const follows = (own, k) => isIndex(own) && own === sentences[0] + k;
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

// No record if its verdict is empty.
function parseLine(line) {
  const given = JSON.parse(line)?.verdict;
  const verdict = given === null ? "" : String(given).trim().toLowerCase();
  if (!verdict) return [];
  if (verdict !== "accept" && verdict !== "reject") {
    throw new Error('"verdict" must be "accept" or "reject"');
  }
  const record = { group: run.defaultGroup, ...JSON.parse(line, (_, value) => value ?? undefined) };
  const group = nameIn(record, "group", '"group" must be a name or a number');
  const sides = [parseSide(record.a, "a"), parseSide(record.b, "b")];
  const kinds = new Set(sides.map(kindOf));
  if (kinds.has("fragments") && kinds.size > 1) {
    throw new Error('both sides of a fragment need "start" and "end"');
  }
  const [a, b] = kinds.has("segments") ? sides.map(asPassage) : sides;
  return [{ ...record, group, a, b, verdict }];
}

// Throws an error that names the first bad line.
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

export function sortedRecords(records) {
  const keyed = records.map((record) => {
    const { group, a, b } = record;
    return { record, key: [group, ...placeKey(a), ...placeKey(b), a.text ?? "", b.text ?? ""] };
  });
  keyed.sort((x, y) => {
    const k = x.key.findIndex((part, at) => part !== y.key[at]);
    return k < 0 ? 0 : x.key[k] < y.key[k] ? -1 : 1;
  });
  return keyed.map(({ record }) => record);
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`);
