import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import type { Api } from '../../src-preload/contract/index.ts';
import { startServer } from './cli.ts';

/** Starts the app, and calls it as its page does. */
export async function startApp(project: string, env = {}) {
  const server = await startServer(['--project', project], env);
  const { host, search } = new URL(server.url);
  const websocket = new WebSocket(`ws://${host}/rpc${search}`);
  const api: Api = createORPCClient(new RPCLink({ websocket }));
  async function until(matches) {
    for await (const status of await api.app.watch()) if (matches(status)) return status;
    throw new Error('The app stopped.');
  }
  return { ...server, api, until, [Symbol.asyncDispose]: server.stop };
}

export async function approveInApp(api: Api, version: number) {
  const { stamp } = await api.models.review({ version });
  await api.models.approve({ version, seen: stamp, reason: 'Reviewed' });
}
