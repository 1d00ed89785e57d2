import { execFileSync } from 'node:child_process';

export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** What it should come to, such as "under 10". */
  goal?: string;
}

export interface BenchContext {
  /** Shell commands that time other tools. A peer without one is left out. */
  peers: { dictionary?: string; resnet?: string; detector?: string };
  report(figure: Figure): void;
}

export type Benchmark = (context: BenchContext) => Promise<void>;

/** Runs a peer's shell command with the given arguments, and returns the JSON line that it prints. */
export function runPeer(command: string, ...args: string[]) {
  const env = { ...process.env, LD_LIBRARY_PATH: undefined };
  return JSON.parse(execFileSync('sh', ['-c', `${command} "$@"`, 'peer', ...args], { encoding: 'utf8', env }));
}
