import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import { RPCHandler } from '@orpc/server/message-port';
import { once } from 'node:events';
import { get } from 'node:http';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { serveLoopback } from '../../src-main/hosts/loopback/server.ts';
import { handlerOptions, router } from '../../src-main/hosts/router/index.ts';
import { Project } from '../../src-main/store/project.ts';
import { Workbench } from '../../src-main/workflows/workbench.ts';
import { approveInApp } from '../support/api.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips } from '../support/projects.ts';

const workbench = new Workbench();
afterAll(() => workbench[Symbol.asyncDispose]());

describe('over a message port, as under Electron', () => {
  const { port1, port2 } = new MessageChannel();
  new RPCHandler(router, handlerOptions).upgrade(port1, { context: { workbench } });
  const api = createORPCClient(new RPCLink({ port: port2 }));
  afterAll(() => port1.close());

  async function statusWhere(matches) {
    for await (const status of await api.app.watch()) if (matches(status)) return status;
  }

  test('failures and bad input come back as messages', async () => {
    await expect(api.chips.counts()).rejects.toThrow('No project is open.');
    await expect(api.targets.change({ ids: [1], command: { kind: 'label', name: '  ' } })).rejects.toThrow(
      'A class needs a name.',
    );
    await expect(api.chips.details({ id: 'one' })).rejects.toMatchObject({ code: 'BAD_REQUEST' });
    await expect(api.app.listFolder({ path: '/no/such/folder' })).rejects.toThrow(
      '/no/such/folder: no such file or directory.',
    );
  });

  test('an update can be watched and cancelled, and the live model then answers for every chip', async () => {
    await api.projects.create({});
    await expect(api.projects.create({ path: workbench.project.path })).rejects.toThrow(/exists already/);
    addChips(workbench.project, 'A', generatedChips(0, 20));
    const [stranger] = addChips(workbench.project, null, generatedChips(null, 1));

    const cancelled = expect(api.updates.run({})).rejects.toMatchObject({ code: 'CANCELLED' });
    await api.app.cancel({ jobId: (await statusWhere(({ jobs }) => jobs.length > 0)).jobs[0].id });
    await cancelled;
    expect(await api.models.list()).toEqual([]);

    await approveInApp(api, (await api.updates.run({})).version);
    await vi.waitFor(async () => expect(await api.chips.list({ view: 'unknown' })).toContain(stranger), 60_000);
    expect(await api.chips.explain({ id: stranger })).toMatchObject([{ name: 'A' }]);
    expect((await statusWhere(() => true)).compute).toMatchObject({ state: 'ready' });
  });

  test("another program's change is noticed", async () => {
    using other = new Project(workbench.project.path);
    const { revision } = workbench.status().project;
    addChips(other, 'B', generatedChips(1, 2));
    expect((await statusWhere(({ project }) => project.revision > revision)).project.undo).toBe('Import chips');
  });
});

describe('the loopback server', async () => {
  const server = await serveLoopback(workbench);
  afterAll(() => server[Symbol.asyncDispose]());
  const { host, search } = new URL(server.url);

  const socketOpens = (query, headers) => {
    const socket = new WebSocket(`ws://${host}/rpc${query}`, { headers });
    return once(socket, 'open').then(
      () => (socket.close(), true),
      () => false,
    );
  };
  const response = async (path, headers) =>
    (await once(get(`http://${host}${path}`, { headers, agent: false }), 'response'))[0].resume();

  test('admits its own page', async () => {
    expect(await socketOpens(search, { Origin: `http://${host}` })).toBe(true);
    const page = await response(`/${search}`);
    expect(page.statusCode).not.toBe(403);
    expect(page.headers['content-security-policy']).toContain(`default-src 'none'`);
  });

  test.each([
    ['no token', '', {}],
    ['a wrong token', `?token=${'x'.repeat(32)}`, {}],
    ['another Host', search, { Host: 'other.example' }],
    ['another Origin', search, { Origin: 'http://other.example' }],
    ['another port of this machine as Origin', search, { Origin: 'http://127.0.0.1:1' }],
  ])('refuses %s', async (_, query, headers) => {
    expect(await socketOpens(query, headers)).toBe(false);
    expect((await response(`/${query}`, headers)).statusCode).toBe(403);
  });
});
