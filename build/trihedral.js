#!/usr/bin/env node
// The command line: sets itself up if need be, and runs on a suitable Node.
import module from 'node:module';
import { commandLine, compileCache } from './setup/bundle.js';
import { node } from './setup/packages.js';
import { setUp } from './setup/index.js';
import { runCommandLine } from './setup/shell.js';

// A set-up of TensorFlow that failed is tried again only by `doctor`, so that other commands stay quick.
await setUp(process.argv[2] === 'doctor' ? 'wanted' : 'tried once');

// npm runs a script in the checkout, but relative paths are meant from where it was typed.
if (process.env.npm_lifecycle_event === 'trihedral' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

// In the environment, so that threads and the compute process use it too.
process.env.NODE_COMPILE_CACHE ??= compileCache;

if (node === process.execPath) {
  module.enableCompileCache();
  await import(commandLine);
} else {
  process.exitCode = await runCommandLine(node, process.argv.slice(2));
}
