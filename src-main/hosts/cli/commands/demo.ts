import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tallyText } from '../../../../src-preload/shared/change-words.ts';
import { PROJECT_EXTENSION } from '../../../../src-preload/shared/constants.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { Engines } from '../../../jobs/engines.ts';
import { Project } from '../../../store/project.ts';
import { reviewOf, summaryOf } from '../../../workflows/review/review.ts';
import { command } from '../options.ts';
import { print } from '../output.ts';
import { describeReview } from '../review-text.ts';
import { terminalJob } from '../session.ts';

export const demoCommand = command(
  'demo',
  'on simulated imagery: detect, label an unknown type, update, approve, and report what changed',
)
  .option(
    '-p, --project <file>',
    'keep the project here, with its scenes and briefing beside it (default: keep nothing)',
  )
  .option('--detector', 'go on to teach the detector in scenes with clutter, which takes a minute or two')
  .action(async (options) => {
    const { createDemo, DEMO_NAME } = await import('../../../workflows/demo/demo.ts');
    const { playDemo, playFarmland } = await import('../../../workflows/demo/play.ts');
    await using scratch = await mkdtempDisposable(join(tmpdir(), 'trihedral-demo-'));
    await using engines = new Engines();
    const path = options.project ?? join(scratch.path, `${DEMO_NAME}.${PROJECT_EXTENSION}`);
    const job = terminalJob();
    await createDemo(engines, path, job);
    using project = new Project(path);
    const played = await playDemo(engines, project, job);
    const run = { ...played, briefing: options.project === undefined ? null : played.briefing };

    const { first, later } = run;
    const review = reviewOf(project, run.version);
    const { evaluation } = review;
    const { classes, learnSeconds } = summaryOf(project, run.version);
    const detector = options.detector && (await playFarmland(engines, project, job));
    print(options, [{ simulated: true, ...run, classes, learnSeconds, evaluation, detector }], () =>
      [
        'All imagery here is simulated, and its figures say nothing of real targets.',
        '',
        `1. The live model knows ${classes.filter((name) => name !== run.newType).join(', ')}.`,
        `2. The first scene holds ${first.vehicles} vehicles, ${first.ofNewType} of them of a new type. The detector found ${first.detected}, and the model called ${first.unknown} unknown.`,
        `3. ${run.labelled} of those were labelled ${run.newType}, and learned in ${learnSeconds.toFixed(2)} s without the old chips.`,
        `4. Version ${run.version} was approved. In a later scene it recognises ${later.recognised} of the ${later.ofNewType} ${run.newType} vehicles.`,
        `5. From the one pass to the next: ${tallyText(run.changes)}. ${run.briefing ? `The briefing is ${run.briefing}` : 'With --project, the briefing is kept too.'}`,
        ...(detector
          ? [
              `6. Among sheds and trees, the CFAR finds ${detector.cfar.found} of ${detector.vehicles} vehicles, with ${counted(detector.cfar.falseAlarms, 'false alarm')}.`,
              `7. Taught on three other scenes, the detector finds ${detector.learned.found}, with ${counted(detector.learned.falseAlarms, 'false alarm')}.`,
            ]
          : []),
        '',
        'On the test chips:',
        '',
        describeReview(review),
      ].join('\n'),
    );
  });
