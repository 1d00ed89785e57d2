import type { ImportResult } from '../../../src-preload/contract/imports.ts';
import { amended, resolveGeometry, sourcesOf } from '../../../src-preload/shared/geometry.ts';
import type { ReadOptions, Rejection } from '../../../src-preload/shared/terms.ts';
import type { DetectedBox } from '../../imagery/annotations/annotation.ts';
import type { ReadChip, ReadItem } from '../../imagery/read-batch.ts';
import type { Project } from '../../store/project.ts';
import type { NewScene, Scene, SceneRow } from '../../store/scenes.ts';
import type { Patch } from '../../store/table.ts';
import type { NewTarget, Target } from '../../store/targets.ts';
import { decided } from '../labels/commands.ts';
import type { Staging } from './finish.ts';

const TWIN = [
  'removed',
  'importId',
  'source',
  'decision',
  'classId',
  'how',
  'claims',
  'givenRole',
  'settledRole',
] as const;

/** Stores what an import reads where nothing shows it, and gathers the edits that will bring it all in at once. */
export class Intake {
  /** Every scene that it met, and the path at which it did. */
  readonly scenes = new Map<number, Scene & { foundAt: string }>();
  /** The targets and pixels that it has stored. */
  readonly staged: number[] = [];
  readonly hashes: string[] = [];
  #importId = 0;
  readonly #counts = { imported: 0, duplicates: 0, skipped: 0, scenes: 0, detections: 0 };
  readonly #conflicts: ImportResult['conflicts'] = [];
  readonly #project: Project;
  readonly #scenePatches = new Map<number, Patch<SceneRow>>();
  /** The staged detections, by their scene, box and class. */
  readonly #detections = new Map<string, number>();
  readonly #twinPatches = new Map<number, Patch<Target>>();
  /** By the name in lower case. */
  readonly #labels = new Map<string, Partial<Target>>();

  constructor(project: Project) {
    this.#project = project;
  }

  /** `options` are those that it was read with. It yields after each target, where a transaction may end. */
  *take(item: ReadItem, options: ReadOptions): Generator<void> {
    this.#claimImportId();
    const scene = item.scene && this.#takeScene({ ...item.scene, path: item.path }, options, item.chips.length === 0);
    for (const chip of item.chips) yield this.#takeChip(item, chip, scene);
    if (!scene) return;
    for (const detection of item.detections ?? []) yield this.#takeDetection(detection, scene);
    if (item.isComplete && !this.#project.scenes.read([scene.id], ['annotated'])[0].annotated)
      this.#patchScene({ id: scene.id, annotated: 1 });
  }

  get staging(): Staging {
    return {
      counts: this.#counts,
      conflicts: this.#conflicts,
      importId: this.#importId,
      foundAt: new Map(this.scenes.values().map(({ id, foundAt }) => [id, foundAt])),
      stagedCount: this.staged.length,
      detectionIds: [...this.#detections.values()],
      scenePatches: [...this.#scenePatches.values()],
      twinPatches: [...this.#twinPatches.values()],
    };
  }

  /** Until a target holds the number, another import may take it. */
  #claimImportId(): number {
    if (this.staged.length === 0) this.#importId = this.#project.targets.nextImportId();
    return this.#importId;
  }

  #takeScene(found: NewScene, options: ReadOptions, isBare: boolean): Scene {
    const { removed, ...stored } = this.#project.scenes.stage(found);
    const isNew = removed && !this.scenes.has(stored.id);
    if (isBare) this.#counts[isNew ? 'imported' : 'duplicates']++;
    const scene = this.scenes.get(stored.id) ?? { ...stored, foundAt: found.path };
    this.scenes.set(scene.id, scene);
    if (!isNew) return scene;

    this.#counts.scenes++;
    scene.path = found.path;
    // A scene that comes back to chips that were cut from it keeps the geometry that they have.
    const hasChips = this.#project.scenes.chipIds(scene.id).length > 0;
    if (!hasChips || Object.keys(scene.options).length === 0) scene.options = options;
    this.#patchScene({ id: scene.id, removed: 0, options: scene.options });
    return scene;
  }

  #patchScene(patch: Patch<SceneRow>): void {
    this.#scenePatches.set(patch.id, { ...this.#scenePatches.get(patch.id), ...patch });
  }

  /** It comes in as the project's own detections do: open, and with no chip that could train or test. */
  #takeDetection({ label, ...found }: DetectedBox, { id: sceneId, path: source, fingerprint: sceneKey }: Scene): void {
    const key = [sceneId, found.box, label].join();
    const state = this.#detections.has(key)
      ? 'there'
      : this.#project.sceneTargets.stateOfObject(sceneId, found.box, found.corners);
    if (state) return void this.#counts[state === 'there' ? 'duplicates' : 'skipped']++;
    const place = { source, sceneId, sceneKey, importId: this.#claimImportId() };
    const id = this.#project.targets.stage({ origin: 'detected', ...place, ...found, proposedClass: label || null });
    this.#detections.set(key, id);
    this.staged.push(id);
    this.#counts.detections++;
  }

  #takeChip({ path, sceneKey, ...item }: ReadItem, read: ReadChip, scene?: Scene): void {
    const { chip, hash, box, corners, label, role = item.role } = read;
    const { targets, chips } = this.#project;
    const place = { source: scene?.path ?? path, sceneId: scene?.id ?? null, sceneKey, box, corners, hash };
    const labelled = label ? this.#labelled(label) : {};
    const target: NewTarget = {
      origin: 'imported',
      importId: this.#claimImportId(),
      ...place,
      ...labelled,
      givenRole: role,
    };
    const twinId = targets.twinOf(target);
    if (twinId !== undefined) return this.#takeDuplicate(twinId, target, labelled, { path, label });

    if (!chips.has(hash)) this.hashes.push(hash);
    const cut = chips.store(chip, hash);
    // A new box in a scene that the project has takes that scene's geometry, and not this import's.
    const { geometry: given, estimated } = scene?.options ?? {};
    const geometry = scene ? amended(resolveGeometry({ ...sourcesOf(cut), given }), 'estimated', estimated) : cut;
    this.staged.push(targets.stage({ ...target, ...geometry }));
    this.#counts.imported++;
  }

  /** A duplicate gains a label or a role that it never had, and is otherwise left as it is. */
  #takeDuplicate(
    id: number,
    { givenRole }: NewTarget,
    labelled: Partial<Target>,
    { path, label }: { path: string; label?: string },
  ): void {
    const { targets, classes } = this.#project;
    const patch = this.#twinPatches.get(id) ?? { id };
    const twin = { ...targets.read([id], TWIN)[0], ...patch };
    if (twin.removed && twin.importId !== this.#importId) return void this.#counts.skipped++;
    this.#counts.duplicates++;

    const { classId } = labelled;
    if (givenRole && (twin.givenRole ?? twin.settledRole) === null) patch.givenRole = givenRole;
    if (classId && twin.decision === 'open' && twin.how === null) {
      Object.assign(patch, labelled);
    } else if (classId && classId !== twin.classId) {
      // A claim that is new opens a settled conflict again.
      if (!twin.claims?.some((claim) => claim.classId === classId))
        Object.assign(patch, { confirmed: 0, claims: [...(twin.claims ?? []), { classId, source: path }] });
      const unlabelled = twin.decision === 'open' ? 'unlabelled' : 'set aside';
      const state = twin.classId === null ? unlabelled : `labelled ${classes.state(twin.classId).name}`;
      const reason = `it is labelled ${label}, but the same pixels (${twin.source}) stay ${state}`;
      this.#conflicts.push({ path, reason } satisfies Rejection);
    }
    if (Object.keys(patch).length > 1) this.#twinPatches.set(id, patch);
  }

  #labelled(name: string): Partial<Target> {
    const key = name.toLowerCase();
    if (!this.#labels.has(key))
      this.#labels.set(key, decided('labelled', this.#project.classes.forLabel(name).id, 'imported'));
    return this.#labels.get(key)!;
  }
}
