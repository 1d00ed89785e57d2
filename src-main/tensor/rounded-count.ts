const LEAST_COUNT = 4;

/**
 * The number of rows to which a batch is padded. oneDNN compiles a kernel for each shape that it meets, which takes
 * longer than a small product does, so batches of any size should come in few.
 */
export const roundedCount = (count: number): number => Math.max(2 ** Math.ceil(Math.log2(count)), LEAST_COUNT);

/** The same for a length that seldom varies by more than a few times. It adds less than a quarter. */
export function roundedLength(length: number): number {
  const step = roundedCount(length) / 8;
  return Math.ceil(step * Math.ceil(length / step));
}
