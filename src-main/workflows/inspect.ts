import { amended } from '../../src-preload/shared/geometry.ts';
import type { ReadOptions, Rejection } from '../../src-preload/shared/terms.ts';
import { MAX_UNLABELLED_CHIP_SIDE } from '../imagery/chip.ts';
import { inspectImage, type Inspection } from '../imagery/inspect.ts';
import { UnreadableImage } from '../imagery/open.ts';
import { estimatorFor } from './estimates.ts';

const estimator = (): Promise<typeof import('../detection/look-direction.ts')> =>
  import('../detection/look-direction.ts');

/** Each file as an import of the same files would take it. It starts no thread, which would take longer than the work. */
export async function* inspectFiles(
  paths: string[],
  points: { x: number; y: number }[],
  options: ReadOptions,
): AsyncGenerator<Inspection | Rejection> {
  const estimateOf = estimatorFor(
    { run: async (task, look) => (await estimator())[task](look) },
    paths.map((path) => ({ path })),
    options,
  );
  for (const path of paths) {
    try {
      const found = await inspectImage(path, points, options);
      const isScene = Math.max(found.width, found.height) > MAX_UNLABELLED_CHIP_SIDE;
      const shown =
        isScene && found.geometry.rangeDirection === undefined
          ? await (await estimator()).estimateInScene({ scene: { path, options } })
          : await estimateOf(path);
      yield { ...found, ...amended(found, 'estimated', shown) };
    } catch (error) {
      if (!(error instanceof UnreadableImage)) throw error;
      yield error;
    }
  }
}
