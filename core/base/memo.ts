// One value for each key.

/** The map's value for the key, which `make` gives and the map keeps if it has none. A weak map will do. */
export function getOrMake<Key, Value>(
  map: Pick<Map<Key, Value>, "has" | "get"> & { set(key: Key, value: Value): unknown },
  key: Key,
  make: (key: Key) => NoInfer<Value>,
): Value {
  if (!map.has(key)) map.set(key, make(key));
  return map.get(key)!;
}

/** `work`, done at most once for each key. */
export function memoized<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => getOrMake(known, key, work);
}

/** The last item with each key, in the order in which the keys first come. */
export function lastOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
