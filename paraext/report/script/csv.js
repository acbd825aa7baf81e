// CSV that a spreadsheet opens as UTF-8 and keeps as text. The guard is that of files/tables.py.

const FORMULA = /^(?:[\t\r\n]|[\s\x85]*[=+\-@＝＋－＠])/;
const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?" +
  "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const NON_TEXT_VALUE = new RegExp(
  String.raw`^(?:true|false|(?=.*\p{Nd})` +
    String.raw`(?:\p{Nd}|[^\p{L}\p{N}_]|${MONTH}|(?<=[\p{Nd} ])(?:[ap]m?|[et]))+)$`,
  "iu",
);

// Put an apostrophe before text that a spreadsheet would take for a formula, a number, a date or a
// truth value.
function guardText(text) {
  const bare = text.replace(/^'+/, "");
  return FORMULA.test(bare) || NON_TEXT_VALUE.test(bare.trim()) ? `'${text}` : text;
}

// Format a cell. Text is always quoted, since some spreadsheets also split at a semicolon or a tab.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${guardText(value).replaceAll("\0", "\ufffd").replaceAll('"', '""')}"`;
}

// A byte order mark, then a line for each row.
export const csvLines = (rows) => ["\ufeff", ...rows.map((row) => `${row.map(csvCell)}\r\n`)];
