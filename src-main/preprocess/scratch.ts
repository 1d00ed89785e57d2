/**
 * Lends the same memory on every call, so each loan ends at the next one. Fresh arrays for every chip would set off a
 * full garbage collection several times a second.
 */
export function scratch<Values extends Float32Array | Uint16Array>(
  Kind: new (length: number) => Values,
): (length: number) => Values {
  let memory = new Kind(0);
  return (length) => {
    if (memory.length < length) memory = new Kind(length);
    return memory.subarray(0, length) as Values;
  };
}
