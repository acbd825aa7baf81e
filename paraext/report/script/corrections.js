// The corrections file: JSON Lines, a record for each marked pair.

import { kindOf, placeKey } from "./records.js";

const isIndex = (value) => Number.isInteger(value) && value >= 0;

function faultInSide(side, name) {
  if (typeof side?.doc !== "string") return `"${name}" needs a "doc"`;
  if (typeof side.text !== "string") return `"${name}" needs a "text"`;
  const indices = side.sentences ?? [side.sentence];
  if (!Array.isArray(indices) || !indices.length || !indices.every(isIndex)) {
    return `"${name}" needs a "sentence", or a list of "sentences", counted from 0`;
  }
  const { start = null, end = null } = side;
  if ((start !== null || end !== null) && !(isIndex(start) && isIndex(end) && start < end)) {
    return `"${name}" needs a "start" below its "end", or neither`;
  }
}

function parseRecord(line) {
  const record = JSON.parse(line, (_, value) => value ?? undefined);
  if (typeof record?.group !== "string") throw new Error('it needs a "group"');
  const verdict = String(record.verdict).trim().toLowerCase();
  if (verdict !== "accept" && verdict !== "reject") {
    throw new Error('"verdict" must be "accept" or "reject"');
  }
  const fault = faultInSide(record.a, "a") ?? faultInSide(record.b, "b");
  if (fault) throw new Error(fault);
  if (kindOf(record.a) !== kindOf(record.b)) throw new Error('"a" and "b" are of different kinds');
  return { ...record, verdict };
}

// Throws an error that names the first bad line.
export function parseCorrections(text) {
  return text.split(/\r\n?|\n/).flatMap((line, k) => {
    try {
      return line.trim() ? [parseRecord(line.trim())] : [];
    } catch (error) {
      const cause = error instanceof SyntaxError ? "it is not JSON" : error.message;
      throw new Error(`line ${k + 1}: ${cause}`);
    }
  });
}

export function sortedRecords(records) {
  const keyed = records.map((record) => {
    const { group, a, b } = record;
    return { record, key: [group, ...placeKey(a), ...placeKey(b), a.text, b.text] };
  });
  keyed.sort((x, y) => {
    const k = x.key.findIndex((part, at) => part !== y.key[at]);
    return k < 0 ? 0 : x.key[k] < y.key[k] ? -1 : 1;
  });
  return keyed.map(({ record }) => record);
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`);
