import { tf } from './tensorflow.ts';

/**
 * Runs `work` and disposes of every tensor that it made. Use it for a result that holds typed arrays and no tensor:
 * `tf.tidy` would search those arrays element by element, which takes tens of milliseconds.
 */
export function withTensors<Result>(work: () => Result): Result {
  let result!: Result;
  tf.tidy(() => {
    result = work();
  });
  return result;
}
