// The real host, preload script and page's client, against a stand-in for Electron.
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { logPath } from '../../src-main/log.ts';
import { Project } from '../../src-main/store/project.ts';
import { MenuCommand } from '../../src-preload/contract/app.ts';
import { PORT_MESSAGE } from '../../src-preload/shared/doorway.ts';
import { writeGenerated } from '../e2e/vehicles.ts';
import { scratchFolder } from '../support/data.ts';
import { electronStandIn, isPrevented } from './electron-stand-in.ts';

const scratch = scratchFolder();
const pageFolder = (process.env.TRIHEDRAL_RENDERER = join(scratch, 'renderer'));
mkdirSync(pageFolder);
writeFileSync(join(pageFolder, 'index.html'), '<!doctype html>');

// The compute process would only load TensorFlow, for each of these starts.
vi.mock('../../src-main/jobs/compute.ts', () => ({
  Compute: class {
    run = (name, _input, job) =>
      name === 'device'
        ? Promise.resolve('CPU, stand-in')
        : once(job.signal, 'abort').then(() => job.signal.throwIfAborted());
    warmUp() {}
    close() {}
  },
}));

let electron: ReturnType<typeof electronStandIn>;
const [args, ports] = [process.argv, [] as MessagePort[]];

/** Vitest's own patience is one second, which a busy machine can use up. */
const soon = (check: () => unknown) => vi.waitFor(check, 30_000);

afterEach(async () => {
  vi.useRealTimers();
  electron.dialog.showMessageBoxSync.mockReturnValue(0);
  await soon(() => (electron.app.quit(), expect(electron.app.hasEnded).toBe(true)));
  for (const port of ports.splice(0)) port.close();
  const { logFault } = await import('../../src-main/log.ts');
  process.off('uncaughtExceptionMonitor', logFault).off('unhandledRejection', logFault);
  process.argv = args;
});

async function launch(given: string[] = [], options = {}, beforeReady = () => {}) {
  electron = electronStandIn(options);
  vi.resetModules();
  vi.doMock('electron', () => electron.module);
  process.argv = ['trihedral-desktop', ...given];
  await import('../../src-main/hosts/electron/main.ts');
  beforeReady();
  electron.becomeReady();
  await new Promise(setImmediate);
  return electron.windows[0];
}

/** Runs the preload script, and then the page's own client. */
async function connect() {
  const listeners = [];
  const window = Object.assign(electron.exposed, {
    addEventListener: (_type, listener) => listeners.push(listener),
    postMessage(data, _origin, sent) {
      ports.push(...sent);
      for (const listener of listeners) listener({ source: window, data, ports: sent });
    },
  });
  vi.stubGlobal('window', window);
  await import('../../src-preload/bridge.ts');
  return import('../../src-renderer/core/api.ts').finally(vi.unstubAllGlobals);
}

function newProject(name: string) {
  using project = new Project(join(scratchFolder(), name), { create: true });
  return project.path;
}

const expectOpen = (api, path) => soon(async () => expect((await api.app.status()).project?.path).toBe(path));

describe('starting', () => {
  test('opens one sandboxed window on its own page, which can go nowhere else', async () => {
    const { options, loadURL, webContents } = await launch();
    expect(electron.windows).toHaveLength(1);
    expect(options.webPreferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    const [[url]] = loadURL.mock.calls;
    const [[scheme, serve]] = electron.protocol.handle.mock.calls;
    expect(new URL(url).protocol).toBe(`${scheme}:`);
    const page = await serve({ url });
    expect([await page.text(), page.headers.get('content-type')]).toEqual(['<!doctype html>', 'text/html']);
    expect(page.headers.get('content-security-policy')).toContain(`default-src 'none'`);
    expect((await serve({ url: `${url}.missing` })).status).toBe(404);
    expect(isPrevented(webContents, 'will-navigate', { url })).toBe(false);
    expect(isPrevented(webContents, 'will-navigate', { url: pathToFileURL(scratch).href })).toBe(true);
    expect((await (await connect()).api.app.status()).project).toBeNull();
  });

  test.each([
    ['a relative path', (path) => relative('.', path)],
    ['a URL', (path) => pathToFileURL(path).href],
  ])('opens the project that it is given as %s', async (_, named) => {
    const path = newProject('Flüsse und Häfen.TRIHEDRAL');
    await launch(['--no-sandbox', named(path)]);
    await expectOpen((await connect()).api, path);
  });

  test('opens the project that macOS names before the app is ready', async () => {
    const path = newProject('early.trihedral');
    await launch([], {}, () => expect(isPrevented(electron.app, 'open-file', {}, path)).toBe(true));
    await expectOpen((await connect()).api, path);
  });

  test('says why a project cannot be opened', async () => {
    await launch([join(scratch, 'gone.trihedral')]);
    expect(electron.dialog.showErrorBox).toHaveBeenCalledWith(
      expect.any(String),
      expect.stringMatching(/no project at/),
    );
  });
});

describe('a page that cannot connect', () => {
  const shownCauses = () => electron.dialog.showMessageBox.mock.calls.map(([, { detail }]) => detail.split('\n')[0]);

  test('is reported and logged, and can be tried again', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const window = await launch();
    const { port1, port2 } = new MessageChannel();
    electron.send(PORT_MESSAGE, [port2], { origin: 'null' });
    await once(port1, 'close');
    electron.dialog.showMessageBox.mockResolvedValueOnce({ response: 0 });
    await vi.advanceTimersByTimeAsync(15_000);
    expect(shownCauses()).toEqual(['The page did not connect to the program.']);
    expect(readFileSync(logPath(), 'utf8')).toContain('did not connect');
    expect(window.loadURL).toHaveBeenCalledTimes(2);

    await connect();
    await vi.advanceTimersByTimeAsync(60_000);
    expect(shownCauses()).toHaveLength(1);
  });

  test('because its files are missing, offers to quit', async () => {
    await launch([], { canLoad: false }, () => electron.dialog.showMessageBox.mockResolvedValue({ response: 1 }));
    expect(shownCauses()).toEqual(['The page could not be loaded: ERR_FILE_NOT_FOUND']);
    await soon(() => expect(electron.app.hasEnded).toBe(true));
  });

  test('because the bridge failed, is reported at once', async () => {
    (await launch()).webContents.emit('preload-error', {}, 'bridge.cjs', new Error('no such module'));
    expect(shownCauses()).toEqual(['The bridge failed: no such module']);
  });

  test('because it crashed, is loaded again, but not for ever', async () => {
    const window = await launch();
    for (const reason of ['oom', 'crashed']) {
      window.webContents.emit('render-process-gone', {}, { reason });
      await new Promise(setImmediate);
    }
    expect(window.loadURL).toHaveBeenCalledTimes(2);
    expect(shownCauses()).toEqual(['The page stopped (crashed).']);
  });
});

test('the menu offers every command, and each reaches the page', async () => {
  await launch();
  const { api } = await connect();
  const chosen = await api.app.menu();
  const [[menus]] = electron.Menu.setApplicationMenu.mock.calls;
  const items = menus.flatMap(({ submenu = [] }) => submenu).filter(({ click }) => click);
  const first = chosen.next();
  await api.app.status();
  for (const { click } of items) click();
  const commands = [(await first).value];
  while (commands.length < MenuCommand.options.length) commands.push((await chosen.next()).value);
  expect(commands.toSorted()).toEqual(MenuCommand.options.toSorted());
  const keys = items.map(({ accelerator }) => accelerator).filter(Boolean);
  expect(new Set(keys).size).toBe(keys.length);
});

describe('paths', () => {
  const folders = ['T-72', 'BMP-2'].map((name) => join(scratch, 'chips', name));
  folders.forEach((folder, vehicle) => writeGenerated(folder, vehicle, 3));

  test('several folders from the dialog, or dropped, are all imported', async () => {
    const window = await launch();
    const { api, bridge } = await connect();
    electron.dialog.showOpenDialog.mockResolvedValueOnce({ canceled: false, filePaths: folders });
    const paths = await api.app.pickPaths({ title: 'Import', mode: 'folders' });
    expect(electron.dialog.showOpenDialog).toHaveBeenCalledWith(
      window,
      expect.objectContaining({ properties: ['openDirectory', 'multiSelections'] }),
    );
    await api.projects.create({});
    expect(await api.imports.run({ paths })).toMatchObject({ imported: 6 });

    const dropped = folders.map((folder) => bridge.pathOf(electron.droppedFile(folder)));
    expect(await api.imports.run({ paths: dropped })).toMatchObject({ imported: 0, duplicates: 6 });
    expect(bridge.pathOf(new File([], 'from a web page'))).toBe('');
  });

  test('a cancelled dialog gives none, and a saved name gets its extension unless that would replace a file', async () => {
    await launch();
    const { api } = await connect();
    electron.dialog.showOpenDialog.mockResolvedValueOnce({ canceled: true, filePaths: [] });
    expect(await api.app.pickPaths({ title: '', mode: 'file' })).toEqual([]);
    const saved = (filePath) => {
      electron.dialog.showSaveDialog.mockResolvedValueOnce({ canceled: !filePath, filePath });
      return api.app.pickPaths({ title: '', mode: 'save', extension: 'html' });
    };
    expect(await saved('')).toEqual([]);
    expect(await saved(join(pageFolder, 'new'))).toEqual([join(pageFolder, 'new.html')]);
    expect(await saved(join(pageFolder, 'index'))).toEqual([join(pageFolder, 'index')]);
  });

  test('a running update is not cancelled by quitting or by another project, unless the analyst agrees', async () => {
    const window = await launch();
    const { api } = await connect();
    await api.projects.create({});
    await api.imports.run({ paths: [join(scratch, 'chips')] });
    const update = api.updates.run({}).catch((error) => error.code);
    await soon(async () => expect((await api.app.status()).jobs).toHaveLength(1));
    const { project } = await api.app.status();

    electron.dialog.showMessageBoxSync.mockReturnValue(1);
    electron.app.emit('second-instance', {}, [], '', { project: project.path });
    electron.app.emit('second-instance', {}, [], '', { project: newProject('other.trihedral') });
    window.close();
    expect(await api.app.status()).toMatchObject({ project: { path: project.path }, jobs: [{}] });
    expect(electron.dialog.showMessageBoxSync).toHaveBeenCalledTimes(2);

    electron.dialog.showMessageBoxSync.mockReturnValue(0);
    window.close();
    expect(await update).toBe('CANCELLED');
    await soon(() => expect(electron.app.hasEnded).toBe(true));
  });
});

describe('a second instance', () => {
  test('hands over its project and quits, with no window', async () => {
    await launch(['field.trihedral'], { isFirstInstance: false });
    expect(electron.app.requestSingleInstanceLock).toHaveBeenCalledWith({
      project: join(process.cwd(), 'field.trihedral'),
    });
    expect([electron.windows, electron.app.hasEnded]).toEqual([[], true]);
  });

  test("brings up the first one's window, on that project", async () => {
    const window = Object.assign(await launch(), { minimized: true });
    const project = newProject('second.trihedral');
    electron.app.emit('second-instance', {}, [], '', { project });
    await expectOpen((await connect()).api, project);
    expect([window.minimized, electron.windows.length]).toEqual([false, 1]);
  });
});

test.each([
  ['closing the window', () => electron.windows[0].close()],
  ['Quit', () => electron.app.quit()],
])('%s ends the program, also when no worker has started', async (_, quit) => {
  await launch([newProject('open.trihedral')]);
  quit();
  await soon(() => expect(electron.app.hasEnded).toBe(true));
});
