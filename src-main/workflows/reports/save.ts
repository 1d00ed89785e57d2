import type { Review } from '../../../src-preload/contract/models.ts';
import type { ReportFormat } from '../../../src-preload/shared/terms.ts';
import { cellsOf } from '../../../src-preload/shared/evaluation/matrix-cells.ts';
import { saveFile } from '../../save-file.ts';
import type { Project } from '../../store/project.ts';
import { reviewForRecord } from '../review/review.ts';
import { matrixCsv, matrixSvg } from './matrix.ts';
import { reviewPage } from './review-page.ts';

const writers: Record<ReportFormat, (project: Project, review: Review) => string | Promise<string>> = {
  html: reviewPage,
  csv: (_, { evaluation }) => matrixCsv(evaluation),
  svg: (_, { evaluation }) => matrixSvg(`Version ${evaluation.version}`, evaluation, cellsOf(evaluation, false)),
};

export async function saveReport(project: Project, version: number, format: ReportFormat, path: string): Promise<void> {
  await saveFile(path, String(await writers[format](project, reviewForRecord(project, version))));
}
