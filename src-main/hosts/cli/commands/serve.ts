import { once } from 'node:events';
import * as z from 'zod';
import { command, parsedBy } from '../options.ts';
import { print, warn } from '../output.ts';
import { terminalJob } from '../session.ts';

export const serveCommand = command('serve', 'serve the app to a browser on this machine')
  .option('-p, --project <file>', 'the project to open, which is made if need be')
  .option(
    '--port <number>',
    'default: any free port',
    parsedBy(z.coerce.number().int().min(0).max(65535), 'a port number'),
  )
  .action(async (options) => {
    const { Workbench } = await import('../../../workflows/workbench.ts');
    await using workbench = new Workbench();
    const { serveLoopback } = await import('../../loopback/server.ts');
    if (options.project !== undefined) await workbench.open(options.project, { create: true });
    await using server = await serveLoopback(workbench, options.port);
    const { signal } = terminalJob();
    print(options, [{ url: server.url }], () => server.url);
    if (!options.json) warn('Open that address in a browser. Ctrl+C stops Trihedral.');
    await once(signal, 'abort');
  });
