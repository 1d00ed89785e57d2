import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const root = join(import.meta.dirname, '..', '..');

/** `npm test` and `npm run bench` set TRIHEDRAL_BUILT, so that they run what users run. Otherwise it is the source. */
export const cliEntry = join(root, process.env.TRIHEDRAL_BUILT ? 'build/trihedral.js' : 'src-main/hosts/cli/main.ts');

export function startCli(args: string[], env = {}) {
  // The command line must find TensorFlow's libraries by itself.
  return spawn(process.execPath, [cliEntry, ...args], { env: { ...process.env, LD_LIBRARY_PATH: undefined, ...env } });
}

export async function runCli(...args: string[]) {
  const start = performance.now();
  const child = startCli(args);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr, seconds: (performance.now() - start) / 1000 };
}

export const jsonLines = (stdout: string) =>
  stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Runs a command with --json that must succeed, and returns the objects that it printed. */
export async function cliJson(...args: string[]) {
  const { status, stdout, stderr } = await runCli(...args, '--json');
  if (status !== 0) throw new Error(`trihedral ${args.join(' ')} ended with ${status}:\n${stderr}`);
  return jsonLines(stdout);
}

export async function startServer(args: string[] = [], env = {}) {
  const child = startCli(['serve', '--json', ...args], env);
  child.stderr.pipe(process.stderr);
  const closed = once(child, 'close');
  for await (const line of createInterface(child.stdout)) {
    const stop = async () => void (child.kill(), await closed);
    return { url: JSON.parse(line).url as string, pid: child.pid!, stop };
  }
  throw new Error('The server ended before it gave its address.');
}
