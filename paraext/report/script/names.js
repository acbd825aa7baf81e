// Names that can be told apart where there is room only for their start.

const LONGEST_WHOLE = 20;
const KEPT_AT_START = 5;
const KEPT_BEFORE_DIFFERENCE = 5;

// Leave out the middle of each long name that starts as another does.
export function shortNames(names) {
  const sorted = names.toSorted().map((name) => [...name]);
  const sharedLength = (x, y = []) => {
    const differsAt = x.findIndex((character, k) => character !== y[k]);
    return differsAt < 0 ? x.length : differsAt;
  };
  const shortened = sorted.map((name, k) => {
    const shared = Math.max(sharedLength(name, sorted[k - 1]), sharedLength(name, sorted[k + 1]));
    const from = shared - KEPT_BEFORE_DIFFERENCE;
    const isCut = name.length > LONGEST_WHOLE && from > KEPT_AT_START + 1;
    const kept = isCut ? [...name.slice(0, KEPT_AT_START), "…", ...name.slice(from)] : name;
    return [name.join(""), kept.join("")];
  });
  const uses = Map.groupBy(shortened, ([, short]) => short);
  const byName = new Map(shortened);
  return names.map((name) => (uses.get(byName.get(name)).length > 1 ? name : byName.get(name)));
}

// An option for each name, with the whole of it as its value and its tooltip.
export const optionsFor = (names) =>
  shortNames(names).map((short, k) =>
    Object.assign(new Option(short || "(no name)", names[k]), { title: names[k] }),
  );
