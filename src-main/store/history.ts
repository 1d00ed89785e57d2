import { userInfo } from 'node:os';
import type { Decision, HistoryEntry, VersionSummary } from '../../src-preload/contract/models.ts';
import { Queries } from './database.ts';

export function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no account.
    return process.env.USER ?? 'unknown';
  }
}

export class History extends Queries {
  add(
    action: HistoryEntry['action'],
    text: string,
    { version, by, reason }: Decision & { version?: number } = {},
  ): void {
    this.sql.run(
      'INSERT INTO history (at, by, action, version, text, reason) VALUES (?, ?, ?, ?, ?, ?)',
      ...[new Date().toISOString(), by?.trim() || systemUser(), action, version, text, reason?.trim() ?? ''],
    );
  }

  /** Newest first. */
  latest(limit = -1): HistoryEntry[] {
    return this.sql.all('SELECT * FROM history ORDER BY id DESC LIMIT ?', limit);
  }

  originOf(version: number): string {
    return this.sql.column<string>('SELECT text FROM history WHERE version = ? ORDER BY id LIMIT 1', version)[0];
  }

  lastDecision(version: number): VersionSummary['decision'] {
    return this.#last(version, `'approve', 'reject', 'rollback'`);
  }

  approvalOf(version: number): VersionSummary['approval'] {
    return this.#last(version, `'approve'`);
  }

  #last(version: number, actions: string): VersionSummary['decision'] {
    const query = `SELECT action, by, reason, at FROM history WHERE version = ? AND action IN (${actions}) ORDER BY id DESC LIMIT 1`;
    return this.sql.get(query, version) ?? null;
  }
}
