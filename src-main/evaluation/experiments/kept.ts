/** The value that a `Map` or `WeakMap` holds for a key, made first if need be. */
export function kept<Key, Value>(
  map: { has(key: Key): boolean; get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}
