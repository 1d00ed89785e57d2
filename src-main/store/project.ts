import { parse, resolve } from 'node:path';
import { Areas } from './areas.ts';
import { ChipSearch } from './chip-search.ts';
import { Chips } from './chips.ts';
import { Classes } from './classes.ts';
import { Sql } from './database.ts';
import { Demo } from './demo.ts';
import { DetectorEvaluations } from './detector-evaluations.ts';
import { Evaluations } from './evaluations.ts';
import { Groups } from './groups.ts';
import { Evidence } from './evidence.ts';
import { History } from './history.ts';
import { Labels } from './labels.ts';
import type { OpenOptions } from './open-file.ts';
import { Passes } from './passes.ts';
import { Predictions } from './predictions.ts';
import { Scatterers } from './scatterers.ts';
import { SceneTargets } from './scene-targets.ts';
import { Scenes } from './scenes.ts';
import { Sites } from './sites.ts';
import { Steps } from './steps.ts';
import { Targets } from './targets.ts';
import { Versions } from './versions.ts';

/** An open project file. Every write belongs inside `transaction`. */
export class Project implements Disposable {
  readonly path: string;
  readonly name: string;
  readonly targets: Targets;
  readonly chips: Chips;
  readonly search: ChipSearch;
  readonly classes: Classes;
  readonly labels: Labels;
  readonly scenes: Scenes;
  readonly sceneTargets: SceneTargets;
  readonly sites: Sites;
  readonly passes: Passes;
  readonly areas: Areas;
  readonly steps: Steps;
  readonly versions: Versions;
  readonly predictions: Predictions;
  readonly evaluations: Evaluations;
  readonly detectorEvaluations: DetectorEvaluations;
  readonly groups: Groups;
  readonly evidence: Evidence;
  readonly history: History;
  readonly scatterers: Scatterers;
  readonly demo: Demo;
  readonly #sql: Sql;

  constructor(path: string, { onCommit, ...options }: OpenOptions & { onCommit?: () => void } = {}) {
    this.path = resolve(path);
    this.name = parse(path).name;
    const sql = (this.#sql = new Sql(this.path, options));
    sql.onCommit = onCommit;
    this.targets = new Targets(sql);
    this.chips = new Chips(sql);
    this.search = new ChipSearch(sql);
    this.classes = new Classes(sql);
    this.labels = new Labels(sql);
    this.scenes = new Scenes(sql);
    this.sceneTargets = new SceneTargets(sql);
    this.sites = new Sites(sql);
    this.passes = new Passes(sql);
    this.areas = new Areas(sql);
    this.steps = new Steps(sql, this);
    this.versions = new Versions(sql);
    this.predictions = new Predictions(sql);
    this.evaluations = new Evaluations(sql);
    this.detectorEvaluations = new DetectorEvaluations(sql);
    this.groups = new Groups(sql);
    this.evidence = new Evidence(sql);
    this.history = new History(sql);
    this.scatterers = new Scatterers(sql);
    this.demo = new Demo(sql);
  }

  /** All of `work` is saved, or none. Inside another transaction it becomes part of that one. */
  transaction<Result>(work: () => Result): Result {
    return this.#sql.transaction(work);
  }

  /** Whether any of its scenes or chips came from this file. */
  readonly isSource = (path: string): boolean =>
    this.#sql.get('SELECT 1 FROM scenes WHERE path = :path UNION ALL SELECT 1 FROM targets WHERE source = :path', {
      path,
    }) !== undefined;

  copyTo(path: string, onProgress: (fraction: number) => void): Promise<void> {
    return this.#sql.copyTo(path, onProgress);
  }

  isAtItsPath(): boolean {
    return this.#sql.isAtItsPath();
  }

  /** Differs from its last value once another program has changed the file. */
  outsideChanges(): number {
    return this.#sql.column<number>('PRAGMA data_version')[0];
  }

  [Symbol.dispose](): void {
    this.#sql.close();
  }
}
