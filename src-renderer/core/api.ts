import { createORPCClient } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import type { Api } from '../../src-preload/contract/index.ts';
import { PORT_MESSAGE, SOCKET_PATH, type Bridge } from '../../src-preload/shared/doorway.ts';

/** Only Electron has it. */
export const bridge = (window as { trihedral?: Bridge }).trihedral;

function portLink(): PortLink<object> {
  const { port1, port2 } = new MessageChannel();
  window.postMessage(PORT_MESSAGE, '*', [port2]);
  port1.start();
  return new PortLink({ port: port1 });
}

function socketLink(): SocketLink<object> {
  const address = new URL(SOCKET_PATH, location.href);
  address.searchParams.set('token', new URLSearchParams(location.search).get('token') ?? '');
  return new SocketLink({ websocket: new WebSocket(address) });
}

export const api: Api = createORPCClient(bridge ? portLink() : socketLink());
