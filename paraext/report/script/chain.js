// The longest chain of items that keeps an order.

// Return, as a set, the most items whose `keyOf` rises from each to the next.
export function risingChain(items, keyOf) {
  const tails = []; // For each length, the chain that ends lowest.
  for (const item of items) {
    const key = keyOf(item);
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (tails[middle].key < key) low = middle + 1;
      else high = middle;
    }
    tails[low] = { item, key, before: tails[low - 1] };
  }
  const chain = new Set();
  for (let link = tails.at(-1); link; link = link.before) chain.add(link.item);
  return chain;
}
