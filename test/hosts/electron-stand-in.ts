// As much of the `electron` module as the host uses, with the behaviour that Electron documents for it.
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { vi } from 'vitest';

/** Emits a cancellable event, and says whether it was prevented. */
export function isPrevented(emitter: EventEmitter, name: string, details = {}, ...args: unknown[]) {
  let prevented = false;
  emitter.emit(name, { ...details, preventDefault: () => (prevented = true) }, ...args);
  return prevented;
}

/** A `MessagePortMain`: an emitter that is silent until it is started. */
function mainPortOf(port: MessagePort) {
  const emitter = new EventEmitter();
  return Object.assign(emitter, {
    start: () => void (port.onmessage = ({ data }) => emitter.emit('message', { data })),
    postMessage: (data) => port.postMessage(data),
    close: () => port.close(),
  });
}

export function electronStandIn({ isFirstInstance = true, canLoad = true } = {}) {
  const ready = Promise.withResolvers<void>();
  const windows = [];
  let isReady = false;
  let isQuitting = false;
  const afterReady = (name: string) => {
    if (!isReady) throw new Error(`${name} was used before the app was ready.`);
  };

  const app = Object.assign(new EventEmitter(), {
    isPackaged: true,
    hasEnded: false,
    getAppPath: () => join(import.meta.dirname, '..', '..'),
    whenReady: () => ready.promise,
    requestSingleInstanceLock: vi.fn(() => isFirstInstance),
    releaseSingleInstanceLock: vi.fn(),
    exit: () => void (app.hasEnded = true),
    quit() {
      if (isQuitting) return;
      isQuitting = true;
      for (const window of windows) window.close();
      if (windows.every((window) => window.isDestroyed()) && !isPrevented(app, 'will-quit')) app.hasEnded = true;
      // Promises that a listener has settled run before Electron has finished with the first request.
      setImmediate(() => (isQuitting = false));
    },
  });

  class BrowserWindow extends EventEmitter {
    webContents = Object.assign(new EventEmitter(), {
      ipc: new EventEmitter(),
      mainFrame: { origin: 'null' },
      setWindowOpenHandler: vi.fn(),
    });
    options;
    minimized = false;
    #isDestroyed = false;
    focus = vi.fn();
    loadURL = vi.fn(async (url: string) => {
      if (!canLoad) throw Object.assign(new Error('ERR_FILE_NOT_FOUND'), { code: 'ERR_FILE_NOT_FOUND' });
      this.webContents.mainFrame.origin = url.split('/', 3).join('/');
    });

    constructor(options) {
      super();
      afterReady('BrowserWindow');
      this.options = options;
      windows.push(this);
    }
    isDestroyed = () => this.#isDestroyed;
    isMinimized = () => this.minimized;
    restore = () => (this.minimized = false);
    close() {
      if (this.#isDestroyed || isPrevented(this, 'close')) return;
      this.#isDestroyed = true;
      this.emit('closed');
      if (!isQuitting) app.emit('window-all-closed');
    }
  }

  const send = (channel: string, ports: MessagePort[], senderFrame = windows[0].webContents.mainFrame) =>
    windows[0].webContents.ipc.emit(channel, { senderFrame, ports: ports.map(mainPortOf) });
  const exposed = {};
  const pathsOfFiles = new WeakMap<File, string>();
  const module = {
    app,
    BrowserWindow,
    Menu: { buildFromTemplate: (template) => template, setApplicationMenu: vi.fn(() => afterReady('Menu')) },
    dialog: {
      showOpenDialog: vi.fn(),
      showSaveDialog: vi.fn(),
      showErrorBox: vi.fn(),
      showMessageBox: vi.fn(() => new Promise(() => undefined)),
      showMessageBoxSync: vi.fn(),
    },
    protocol: {
      registerSchemesAsPrivileged: vi.fn(() => {
        if (isReady) throw new Error('A scheme must be registered before the app is ready.');
      }),
      handle: vi.fn(() => afterReady('protocol.handle')),
    },
    session: {
      defaultSession: {
        setPermissionRequestHandler: vi.fn(),
        setPermissionCheckHandler: vi.fn(),
        setSpellCheckerEnabled: vi.fn(),
        setSpellCheckerLanguages: vi.fn(),
      },
    },
    shell: { showItemInFolder: vi.fn() },
    contextBridge: { exposeInMainWorld: (name, value) => (exposed[name] = value) },
    ipcRenderer: { postMessage: (channel, _message, ports) => send(channel, ports) },
    webUtils: { getPathForFile: (file: File) => pathsOfFiles.get(file) ?? '' },
  };
  return {
    ...module,
    module,
    windows,
    exposed,
    send,
    becomeReady: () => ((isReady = true), ready.resolve()),
    droppedFile(path: string) {
      const file = new File([], path);
      pathsOfFiles.set(file, path);
      return file;
    },
  };
}
