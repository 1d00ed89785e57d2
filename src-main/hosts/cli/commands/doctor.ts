import { Engines } from '../../../jobs/engines.ts';
import { examine } from '../../../workflows/system/doctor.ts';
import { command } from '../options.ts';
import { print } from '../output.ts';

export const doctorCommand = command('doctor', 'say what this machine has, and how to mend what it lacks').action(
  async (options) => {
    await using engines = new Engines();
    const findings = await examine(engines.compute);
    print(options, findings, () =>
      findings.map(({ name, detail, remedy }) => `${name}: ${detail}${remedy ? `\n  ${remedy}` : ''}`).join('\n'),
    );
    if (findings.some(({ state }) => state === 'missing')) process.exitCode = 1;
  },
);
