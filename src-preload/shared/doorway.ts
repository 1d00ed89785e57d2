// How a page reaches its host. This file imports nothing, since a sandboxed preload script cannot.

/** Under Electron, the page posts this message to its own window with a port, which the bridge hands to the host. */
export const PORT_MESSAGE = 'trihedral:port';

/** In a browser, the page opens a WebSocket here, with the `token` parameter of its own address. */
export const SOCKET_PATH = '/rpc';

/** A call's header, with the path of the project that it is meant for. */
export const PROJECT_HEADER = 'trihedral-project';

/** `window.trihedral`, which only Electron has. */
export interface Bridge {
  /** Where a dropped file lies. Empty if it is not a file on disk. */
  pathOf(file: File): string;
}
