// What a search matches: all its words, in any order. Double quotes keep words together.

// The source of a pattern for a term: literal text, in any case, with either kind of quote, any
// spacing and either normal form.
function termPattern(term) {
  const source = (form) =>
    term
      .normalize(form)
      .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
      .replace(/['‘’]/g, "['‘’]")
      .replace(/["“”]/g, '["“”]')
      .replace(/\s+/g, "\\s+");
  return [...new Set([source("NFC"), source("NFD")])].join("|");
}

// Parse a search, or return null if it is empty. `any` finds each term, and `isIn` tells whether
// some texts have all terms between them.
export function queryOf(text) {
  const terms = [...text.matchAll(/["“„]([^"“”]*[^"“”\s][^"“”]*)["”“]|\S+/g)]
    .map(([word, phrase]) => phrase?.trim() ?? word.replace(/^["“„](?=.)/, ""))
    .sort((a, b) => b.length - a.length)
    .map(termPattern);
  if (!terms.length) return null;
  const patterns = terms.map((source) => new RegExp(source, "iu"));
  return {
    any: new RegExp(terms.join("|"), "giu"),
    isIn: (...texts) =>
      patterns.every((pattern) => texts.some((searched) => pattern.test(searched))),
  };
}
