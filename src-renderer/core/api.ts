import { createORPCClient } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import type { Api } from '../../src-preload/contract/index.ts';
import { PORT_MESSAGE, PROJECT_HEADER, SOCKET_PATH, type Bridge } from '../../src-preload/shared/doorway.ts';

/** Only Electron has it. */
export const bridge = (window as { trihedral?: Bridge }).trihedral;

let shownProject: string | undefined;

/** Calls name the project that the page shows, and the host refuses them once it has another open. */
export function addressCallsTo(projectPath: string | undefined): void {
  shownProject = projectPath && encodeURIComponent(projectPath);
}

const headers = (_: unknown, [area]: readonly string[]): Record<string, string | undefined> =>
  area === 'app' ? {} : { [PROJECT_HEADER]: shownProject };

function portLink(): PortLink<object> {
  const { port1, port2 } = new MessageChannel();
  window.postMessage(PORT_MESSAGE, '*', [port2]);
  port1.start();
  return new PortLink({ port: port1, headers });
}

function socketLink(): SocketLink<object> {
  const address = new URL(SOCKET_PATH, location.href);
  address.searchParams.set('token', new URLSearchParams(location.search).get('token') ?? '');
  return new SocketLink({ websocket: new WebSocket(address), headers });
}

export const api: Api = createORPCClient(bridge ? portLink() : socketLink());
