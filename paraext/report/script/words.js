// The words in which two texts differ.

const WORD = /\s*(?:[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]\p{M}*|[\p{L}\p{N}\p{M}]+|\S)/gu;
const MOST_CELLS = 4_000_000; // Beyond this, all between the common start and end counts as changed.

// Split a text into words, each with the space before it.
const spacedWords = (text) => text.normalize("NFC").replace(/\s+/g, " ").trim().match(WORD) ?? [];
export const plainWords = (text) => spacedWords(text).map((word) => word.trimStart());

// The share of their words that two texts have in common, whatever their case and order.
export function sharedShare(a, b) {
  const [x, y] = [a, b].map((text) => new Set(plainWords(text.toLowerCase())));
  return (2 * [...x].filter((word) => y.has(word)).length) / Math.max(x.size + y.size, 1);
}

// For each of two lists of words, which are in their longest common subsequence.
function commonWords(a, b) {
  const common = [a, b].map((words) => words.map(() => false));
  let [start, aEnd, bEnd] = [0, a.length, b.length];
  const keep = (i, j) => {
    common[0][i] = common[1][j] = true;
  };
  for (; start < aEnd && start < bEnd && a[start] === b[start]; start++) keep(start, start);
  while (start < aEnd && start < bEnd && a[aEnd - 1] === b[bEnd - 1]) keep(--aEnd, --bEnd);
  const [height, width] = [aEnd - start + 1, bEnd - start + 1];
  if (height * width > MOST_CELLS) return common;
  const lengths = new Uint16Array(height * width); // Of the subsequence from each cell on.
  const isSame = (i, j) => a[start + i] === b[start + j];
  for (let i = height - 2; i >= 0; i--) {
    for (let j = width - 2, at = i * width + j; j >= 0; j--, at--) {
      lengths[at] = isSame(i, j)
        ? lengths[at + width + 1] + 1
        : Math.max(lengths[at + 1], lengths[at + width]);
    }
  }
  for (let [i, j] = [0, 0]; i < height - 1 && j < width - 1; ) {
    if (isSame(i, j)) keep(start + i++, start + j++);
    else if (lengths[(i + 1) * width + j] >= lengths[i * width + j + 1]) i++;
    else j++;
  }
  return common;
}

// Cut each of two texts into pieces, with their `text` and whether it `differs` from the other.
export function piecesOf(texts) {
  const common = commonWords(...texts.map(plainWords));
  return texts.map((text, side) => {
    const pieces = [];
    spacedWords(text).forEach((word, k) => {
      const differs = !common[side][k];
      if (pieces.at(-1)?.differs === differs) pieces.at(-1).text += word;
      else pieces.push({ text: word, differs });
    });
    return pieces;
  });
}
