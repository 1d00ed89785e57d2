// Format 1 kept, for each step, the state that a row does not have now. Walking the log out from the present gives both.
import type Database from 'better-sqlite3';
import { group } from 'd3-array';

type Kind = 'targets' | 'classes';
type Fields = Record<string, string | number | null>;
type Row = Fields & { id: number };

const LABEL = `iif(class_id IS NULL, coalesce(mark, 'open'), 'labelled') AS decision, class_id AS classId, confirmed, removed,
  iif(role_origin = 'user', role, NULL) AS givenRole`;
const CLASS = 'name, colour, retired, merged_into AS mergedInto';

export function carryOverSteps(db: Database.Database): void {
  const all = <One>(query: string, ...values: unknown[]): One[] => db.prepare(query).all(...values) as One[];
  const insert = db.prepare('INSERT INTO step_changes VALUES (?, ?, ?, ?, ?)');
  const covers = all<{ chip: number; detection: number }>(
    'SELECT chip_id AS chip, target_id AS detection FROM covers JOIN old_detections ON id = detection_id',
  );
  const [byChip, byDetection] = [group(covers, ({ chip }) => chip), group(covers, ({ detection }) => detection)];
  const textOf = ({ box, ...fields }: Fields): string =>
    JSON.stringify({ ...fields, box: box ? (JSON.parse(box as string) as unknown) : undefined });

  db.exec('INSERT INTO steps SELECT id, text, undone FROM label_steps');
  for (const undone of [0, 1]) {
    const byId = (query: string): Map<number, Fields> => new Map(all<Row>(query).map(({ id, ...row }) => [id, row]));
    const now: Record<Kind, Map<number, Fields>> = {
      targets: byId(`SELECT id, decision, class_id AS classId, confirmed, removed, given_role AS givenRole, box
        FROM targets WHERE touched`),
      classes: byId(`SELECT id, ${CLASS} FROM classes`),
    };
    const order = undone ? 'ASC' : 'DESC';
    for (const step of all<Row>(`SELECT id FROM label_steps WHERE undone = ? ORDER BY id ${order}`, undone)) {
      const swap = (kind: Kind, { id, ...other }: Row): void => {
        const row = now[kind].get(id)!;
        const near = textOf(Object.fromEntries(Object.keys(other).map((field) => [field, row[field]])));
        const far = textOf(other);
        if (near !== far) insert.run(step.id, kind, `[${id}]`, ...(undone ? [near, far] : [far, near]));
        Object.assign(row, other);
      };
      const rowsOf = (columns: string, table: string): Row[] =>
        all(`SELECT ${columns} FROM ${table} WHERE step_id = ?`, step.id);

      const chips = rowsOf(`chip_id AS id, ${LABEL}`, 'label_step_chips');
      for (const row of [...chips, ...rowsOf('chip_id AS id, box', 'label_step_boxes')]) swap('targets', row);
      for (const row of rowsOf(`class_id AS id, ${CLASS}`, 'label_step_classes')) swap('classes', row);
      for (const { id } of rowsOf('target_id AS id', 'label_step_detections JOIN old_detections ON id = detection_id'))
        swap('targets', { id, decision: now.targets.get(id)!.decision === 'open' ? 'not-target' : 'open' });
      for (const { detection } of chips.flatMap(({ id }) => byChip.get(id) ?? [])) {
        const isCovered = byDetection.get(detection)!.some(({ chip }) => !now.targets.get(chip)!.removed);
        swap('targets', { id: detection, removed: Number(isCovered) });
      }
    }
  }
}
