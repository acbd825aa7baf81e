// One group's sentences, links and fragments, parsed from its block of JSON when it is opened.

const byId = (id) => document.getElementById(id);
const readBlock = (id) => JSON.parse(byId(id).textContent);

function openGroup(number) {
  const data = readBlock(`group-${number}`);
  const rows = []; // For each row, its sentences by column.
  const sentences = data.documents.flatMap(({ texts, rows: places }, column) =>
    texts.map((text, index) => ({ text, index, column, row: places[index], links: [] })),
  );
  for (const sentence of sentences) {
    (rows[sentence.row] ??= {})[sentence.column] = sentence;
  }
  // Links come best first, so each sentence's own are sorted too.
  const links = data.links.map(([a, b, score, meaning, relation]) => {
    const link = { a: sentences[a], b: sentences[b], score, meaning, relation, fragments: [] };
    link.a.links.push(link);
    link.b.links.push(link);
    return link;
  });
  for (const [position, score, label, a, b, relation] of data.fragments) {
    const link = links[position];
    link.fragments.push({ score, label, relation, a: spanOf(link.a, a), b: spanOf(link.b, b) });
  }
  return { ...data, number, rows, sentences, links };
}

// The run counts code points, and JavaScript counts UTF-16 units.
function spanOf({ text }, [first, last, resolved]) {
  const points = /[\ud800-\udbff]/.test(text) ? [...text] : null;
  const units = (offset) => (points ? points.slice(0, offset).join("").length : offset);
  const [start, end] = [units(first), units(last)];
  return { start, end, text: text.slice(start, end), resolved };
}

const linksOf = (sentence, lowest) => sentence.links.filter((link) => link.score >= lowest);
const partnerOf = (link, sentence) => (link.a === sentence ? link.b : link.a);

const TURNED = { narrower: "broader", broader: "narrower" };
const relationFrom = (link, sentence, relation) =>
  link.a === sentence ? relation : (TURNED[relation] ?? relation);

// A link's fragments as one of its sentences sees them.
function fragmentsOf(link, sentence) {
  return link.fragments.map(({ a, b, score, label, relation }) => {
    const [own, other] = link.a === sentence ? [a, b] : [b, a];
    return { own, other, score, label, link, relation: relationFrom(link, sentence, relation) };
  });
}

// Literal text, in any case, with either kind of quote, any spacing and either normal form.
function patternOf(query) {
  const source = (form) =>
    query
      .trim()
      .normalize(form)
      .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
      .replace(/['‘’]/g, "['‘’]")
      .replace(/["“”]/g, '["“”]')
      .replace(/\s+/g, "\\s+");
  return query.trim() ? new RegExp(`${source("NFC")}|${source("NFD")}`, "giu") : null;
}

const hasMatch = (text, pattern) => text.search(pattern) >= 0;

function groupHasMatch(number, pattern) {
  const { documents } = readBlock(`group-${number}`);
  return documents.some(({ texts }) => texts.some((text) => hasMatch(text, pattern)));
}
