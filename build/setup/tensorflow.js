// tfjs-node-gpu is installed without its script, which needs the internet. This supplies what that script would have.
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findProgram, installed, onWindows, runQuietly, say } from './shell.js';

const CONDA_PACKAGE = 'libtensorflow=2.19.1';

const tfjs = installed('@tensorflow', 'tfjs-node-gpu');
const ownLibrary = join(tfjs, 'deps');
const bindingFolder = join(tfjs, 'lib', 'napi-v8');
const binding = join(bindingFolder, 'tfjs_binding.node');
const namedLibrary = process.env.TRIHEDRAL_LIBTENSORFLOW && resolve(process.env.TRIHEDRAL_LIBTENSORFLOW);
const namedLibraryRecord = join(bindingFolder, 'named-library.txt');

/** @param {string} library A folder that holds libtensorflow's `include` and `lib`. */
function compileBinding(library) {
  const onMac = process.platform === 'darwin';
  // A relative search path lets the checkout be moved.
  const searchPath =
    library === ownLibrary ? `${onMac ? '@loader_path' : '$ORIGIN'}/../../deps/lib` : join(library, 'lib');
  rmSync(bindingFolder, { recursive: true, force: true });
  mkdirSync(bindingFolder, { recursive: true });
  // The compute process searches this folder first: see src-main/tensor/environment.ts.
  for (const runtime of ['libstdc++.so.6', 'libgcc_s.so.1']) {
    if (existsSync(join(library, 'lib', runtime)))
      copyFileSync(join(library, 'lib', runtime), join(bindingFolder, runtime));
  }
  runQuietly(process.env.CXX ?? 'c++', [
    ...['-std=c++17', '-O2', '-shared', '-fPIC', '-DNAPI_VERSION=8', '-DNODE_GYP_MODULE_NAME=tfjs_binding'],
    ...(onMac ? ['-undefined', 'dynamic_lookup'] : []),
    `-I${installed('node-api-headers', 'include')}`,
    `-I${join(library, 'include')}`,
    ...['tfjs_backend.cc', 'tfjs_binding.cc'].map((source) => join(tfjs, 'binding', source)),
    ...[`-L${join(library, 'lib')}`, '-ltensorflow', '-ltensorflow_framework', `-Wl,-rpath,${searchPath}`],
    ...['-o', binding],
  ]);
}

/** @param {string} library */
function useNamedLibrary(library) {
  if (!existsSync(join(library, 'include', 'tensorflow', 'c', 'c_api.h'))) {
    throw new Error(`TRIHEDRAL_LIBTENSORFLOW names ${library}, which holds no include/tensorflow/c/c_api.h.`);
  }
  say(`Building the TensorFlow binding against ${library}`);
  compileBinding(library);
  writeFileSync(namedLibraryRecord, library);
}

/** @param {string} conda */
function useConda(conda) {
  say('Installing libtensorflow from conda-forge and building its binding');
  rmSync(ownLibrary, { recursive: true, force: true });
  runQuietly(conda, [
    'create',
    '--yes',
    '--prefix',
    ownLibrary,
    '--override-channels',
    '-c',
    'conda-forge',
    CONDA_PACKAGE,
  ]);
  compileBinding(ownLibrary);
}

function useUpstreamDownload() {
  say('Downloading libtensorflow');
  runQuietly(process.execPath, ['scripts/install.js', 'gpu', 'download'], { cwd: tfjs });
  // Windows looks for the library beside the binding, where the script does not put it.
  if (onWindows) copyFileSync(join(ownLibrary, 'lib', 'tensorflow.dll'), join(bindingFolder, 'tensorflow.dll'));
}

/** A named library is built against once, and then stays in use. */
export function hasTensorFlow() {
  if (!namedLibrary) return existsSync(binding);
  return existsSync(namedLibraryRecord) && readFileSync(namedLibraryRecord, 'utf8') === namedLibrary;
}

export function installTensorFlow() {
  const conda = onWindows ? undefined : findProgram(['micromamba', 'mamba', 'conda']);
  if (namedLibrary) useNamedLibrary(namedLibrary);
  else if (conda) useConda(conda);
  else useUpstreamDownload();
}
