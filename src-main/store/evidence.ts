import { ifIntact, withChecksum } from '../checksum.ts';
import { Queries } from './database.ts';

/**
 * What scorers have worked out about test chips, by the hash of their pixels, so that the next evaluation need not. It
 * is only a cache: each entry says for itself which method and geometry it holds for, and a damaged one is worked out again.
 */
export class Evidence extends Queries {
  /** An update writes nothing until it has measured its candidate. */
  readonly #unsaved = new Map<string, Uint8Array>();

  of(hash: string): Uint8Array | undefined {
    return (
      this.#unsaved.get(hash) ??
      ifIntact(this.sql.column<Buffer>('SELECT data FROM evidence WHERE hash = ?', hash).at(0))
    );
  }

  /** Holds it in memory until `save`. */
  note(hash: string, data: Uint8Array): void {
    this.#unsaved.set(hash, data);
  }

  get unsavedCount(): number {
    return this.#unsaved.size;
  }

  /** Saves at most so many. Passes over chips that have been erased since. */
  save(count: number): void {
    for (const [hash, data] of this.#unsaved.entries().take(count)) {
      this.#unsaved.delete(hash);
      this.sql.run(
        'INSERT OR REPLACE INTO evidence SELECT hash, ? FROM chips WHERE hash = ?',
        withChecksum(data),
        hash,
      );
    }
  }
}
