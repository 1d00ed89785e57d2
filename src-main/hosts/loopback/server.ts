import { RPCHandler } from '@orpc/server/ws';
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { SOCKET_PATH } from '../../../src-preload/shared/doorway.ts';
import type { Workbench } from '../../workflows/workbench.ts';
import { pageFolder, pageHeaders } from '../page.ts';
import { handlerOptions, router } from '../router/index.ts';

export interface LoopbackServer extends AsyncDisposable {
  /** With the token. */
  url: string;
}

/** Any other name may be a site that has pointed its DNS at us. The port is free, since an SSH tunnel may change it. */
function hasLoopbackHost({ headers }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? '');
}

function isFromOurPage({ headers }: IncomingMessage): boolean {
  return headers.origin === undefined || headers.origin === `http://${headers.host}`;
}

/** Serves the interface to this machine alone. Its scripts and styles are no secret; all else needs the token. */
export async function serveLoopback(workbench: Workbench, port = 0): Promise<LoopbackServer> {
  const token = Buffer.from(randomBytes(24).toString('base64url'));
  const isAllowed = (request: IncomingMessage): boolean => {
    const url = URL.parse(request.url ?? '', 'http://localhost');
    const given = Buffer.from(url?.searchParams.get('token') ?? '');
    const isAsset = request.headers.upgrade === undefined && url?.pathname.startsWith('/assets/') === true;
    return (
      hasLoopbackHost(request) &&
      isFromOurPage(request) &&
      (isAsset || (given.length === token.length && timingSafeEqual(given, token)))
    );
  };

  const files = sirv(pageFolder, { dev: true });
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(pageHeaders)));
    if (isAllowed(request)) files(request, response);
    else
      response
        .writeHead(403, { 'Content-Type': 'text/plain' })
        .end('Open the whole address that Trihedral printed, with its token.\n');
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  const handler = new RPCHandler(router, handlerOptions);
  const sockets = new WebSocketServer({
    server,
    path: SOCKET_PATH,
    verifyClient: ({ req }: { req: IncomingMessage }) => isAllowed(req),
  });
  sockets.on('connection', (socket) => {
    socket.on('error', () => socket.terminate());
    void handler.upgrade(socket, { context: { workbench } });
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token.toString()}`,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
