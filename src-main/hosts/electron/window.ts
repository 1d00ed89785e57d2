import { app, BrowserWindow, protocol, session, type WebFrameMain } from 'electron';
import { lookup } from 'mrmime';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pageFolder, pageHeaders } from '../page.ts';

/** A scheme of our own, since a page from `file:` could read any file. */
const SCHEME = 'app';

/** electron-vite sets this variable while it serves the page with hot reloading. An installed app ignores it. */
const pageOrigin = (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || `${SCHEME}://trihedral`;

/** Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
}

async function pageFile({ url }: { url: string }): Promise<Response> {
  // The parser has resolved every `..`, and the path is not decoded, so it stays inside the page's folder.
  const { pathname } = new URL(url);
  const headers = { ...pageHeaders, 'Content-Type': lookup(pathname) ?? 'application/octet-stream' };
  return readFile(join(pageFolder, pathname)).then(
    (file) => new Response(file, { headers }),
    () => new Response(null, { status: 404 }),
  );
}

export const isOurAddress = (url: string): boolean => url.startsWith(`${pageOrigin}/`);

export function isOurPage(window: BrowserWindow, frame: WebFrameMain | null): boolean {
  return frame === window.webContents.mainFrame && frame.origin === pageOrigin;
}

/** It is empty until `loadPage`. */
export function openWindow(): BrowserWindow {
  protocol.handle(SCHEME, pageFile);
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // The spelling checker would download dictionaries.
  session.defaultSession.setSpellCheckerEnabled(false);
  session.defaultSession.setSpellCheckerLanguages([]);

  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 640,
    icon: join(app.getAppPath(), 'resources', 'icon.png'),
    backgroundColor: '#0e1116',
    webPreferences: {
      preload: join(pageFolder, '..', 'preload', 'bridge.cjs'),
      // Set here, since `app.enableSandbox()` undoes the --no-sandbox that a system without user namespaces needs.
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.webContents.on('will-navigate', (event) => {
    if (!isOurAddress(event.url)) event.preventDefault();
  });
  return window;
}

export const loadPage = (window: BrowserWindow): Promise<void> => window.loadURL(`${pageOrigin}/index.html`);
