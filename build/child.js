// The command line, where the launcher has to start it on another Node.
import { commandLine } from './setup/bundle.js';

// The channel closes when the launcher ends, however it ends. Whoever killed it meant to stop the work too.
const die = () => process.kill(process.pid, 'SIGKILL');
if (!process.connected) die();
process.on('disconnect', die);
process.channel?.unref();

await import(commandLine);
