// tfjs-node-gpu is installed without its script, which needs the internet. This supplies what that script would have.
import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { TFJS } from './packages.js';
import { findProgram, installed, onWindows, runQuietly, say } from './shell.js';

const CONDA_PACKAGE = 'libtensorflow=2.19.1';

const WINDOWS_TOOLS =
  'On Windows this needs Python 3, and the Visual Studio Build Tools with "Desktop development with C++".';

const namedLibrary = process.env.TRIHEDRAL_LIBTENSORFLOW && resolve(process.env.TRIHEDRAL_LIBTENSORFLOW);

// Each of these is a place in the package `tfjs`.
const OWN_LIBRARY = 'deps';
const BINDING_FOLDER = join('lib', 'napi-v8');
const BINDING = join(BINDING_FOLDER, 'tfjs_binding.node');
const NAMED_LIBRARY_RECORD = join(BINDING_FOLDER, 'named-library.txt');

/** @param {string} tfjs
 * @param {string} library A folder that holds libtensorflow's `include` and `lib`. */
function compileBinding(tfjs, library) {
  const onMac = process.platform === 'darwin';
  const libraries = join(library, 'lib');
  // A relative search path lets the app be moved.
  const isOwn = library === join(tfjs, OWN_LIBRARY);
  const searchPath = isOwn ? `${onMac ? '@loader_path' : '$ORIGIN'}/../../${OWN_LIBRARY}/lib` : libraries;
  // Built aside, so that a failure leaves a binding that works in place.
  const built = join(tfjs, 'tfjs_binding.node');
  runQuietly(process.env.CXX ?? 'c++', [
    ...['-std=c++17', '-O2', '-shared', '-fPIC', '-DNAPI_VERSION=8', '-DNODE_GYP_MODULE_NAME=tfjs_binding'],
    ...(onMac ? ['-undefined', 'dynamic_lookup'] : []),
    ...[`-I${installed('node-api-headers', 'include')}`, `-I${join(library, 'include')}`],
    ...['tfjs_backend.cc', 'tfjs_binding.cc'].map((source) => join(tfjs, 'binding', source)),
    ...[`-L${libraries}`, '-ltensorflow', '-ltensorflow_framework', `-Wl,-rpath,${searchPath}`, '-o', built],
  ]);
  rmSync(join(tfjs, BINDING_FOLDER), { recursive: true, force: true });
  mkdirSync(join(tfjs, BINDING_FOLDER), { recursive: true });
  // The compute process searches this folder first: see src-main/tensor/environment.ts.
  for (const runtime of ['libstdc++.so.6', 'libgcc_s.so.1'].filter((name) => existsSync(join(libraries, name)))) {
    copyFileSync(join(libraries, runtime), join(tfjs, BINDING_FOLDER, runtime));
  }
  renameSync(built, join(tfjs, BINDING));
}

/** The package's own script. No binding is published for Windows, so there it compiles one with node-gyp.
 * @param {string} tfjs
 * @param {string[]} args */
function runUpstreamScript(tfjs, args) {
  // The script calls node-pre-gyp by name.
  const env = { ...process.env, PATH: [join(dirname(dirname(tfjs)), '.bin'), process.env.PATH].join(delimiter) };
  try {
    runQuietly(process.execPath, ['scripts/install.js', ...args], { cwd: tfjs, env });
  } catch (error) {
    if (onWindows) /** @type {Error} */ (error).message += `\n${WINDOWS_TOOLS}`;
    throw error;
  }
  // Windows looks for the library beside the binding, where the script does not put it.
  if (onWindows)
    copyFileSync(join(tfjs, OWN_LIBRARY, 'lib', 'tensorflow.dll'), join(tfjs, BINDING_FOLDER, 'tensorflow.dll'));
}

/** @param {string} tfjs
 * @param {string} library */
function useNamedLibrary(tfjs, library) {
  if (!existsSync(join(library, 'include', 'tensorflow', 'c', 'c_api.h'))) {
    throw new Error(`TRIHEDRAL_LIBTENSORFLOW names ${library}, which holds no include/tensorflow/c/c_api.h.`);
  }
  say(`Building the TensorFlow binding against ${library}`);
  if (onWindows) {
    rmSync(join(tfjs, OWN_LIBRARY), { recursive: true, force: true });
    for (const part of ['include', 'lib'])
      cpSync(join(library, part), join(tfjs, OWN_LIBRARY, part), { recursive: true });
    runUpstreamScript(tfjs, ['gpu']);
  } else {
    compileBinding(tfjs, library);
  }
  writeFileSync(join(tfjs, NAMED_LIBRARY_RECORD), library);
}

/** @param {string} tfjs
 * @param {string} conda
 * @param {boolean} cpuOnly */
function useConda(tfjs, conda, cpuOnly) {
  say('Installing libtensorflow from conda-forge and building its binding');
  const library = join(tfjs, OWN_LIBRARY);
  rmSync(library, { recursive: true, force: true });
  const wanted = cpuOnly ? `${CONDA_PACKAGE}=cpu*` : CONDA_PACKAGE;
  runQuietly(conda, ['create', '--yes', '--prefix', library, '--override-channels', '-c', 'conda-forge', wanted]);
  compileBinding(tfjs, library);
}

/** @param {string} tfjs
 * @param {boolean} cpuOnly */
function useUpstreamDownload(tfjs, cpuOnly) {
  say('Downloading libtensorflow');
  runUpstreamScript(tfjs, [cpuOnly ? 'cpu' : 'gpu', 'download']);
}

/** A named library is built against once, and then stays in use. */
export function hasTensorFlow() {
  if (!namedLibrary) return existsSync(installed(TFJS, BINDING));
  const record = installed(TFJS, NAMED_LIBRARY_RECORD);
  return existsSync(record) && readFileSync(record, 'utf8') === namedLibrary;
}

/** Puts a libtensorflow and its binding inside the package, so that they travel with it. */
export function installOwnLibrary(tfjs = installed(TFJS), { cpuOnly = false } = {}) {
  const conda = onWindows ? undefined : findProgram(['micromamba', 'mamba', 'conda']);
  if (conda) useConda(tfjs, conda, cpuOnly);
  else useUpstreamDownload(tfjs, cpuOnly);
}

export function installTensorFlow() {
  if (namedLibrary) useNamedLibrary(installed(TFJS), namedLibrary);
  else installOwnLibrary();
}
