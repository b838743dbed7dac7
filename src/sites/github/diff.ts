// A pull request's diff, with a section for each file.

import { createHash } from 'node:crypto';
import * as z from 'zod';
import { notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { pluralize } from '../../core/text.js';
import { codeBlock, type DocumentSection, dayOf, factLine } from '../document.js';
import { cutNotices } from '../paging.js';
import { optionalNumber, optionalText } from '../schemas.js';
import type { ReadContext } from '../types.js';
import { toPage } from '../worker-tasks.js';
import { loadList, repositoryPath } from './api.js';
import { pullFactLine, pullSchema } from './discussion.js';

const fileSchema = z.object({
  filename: z.string(),
  previous_filename: optionalText,
  status: optionalText,
  additions: optionalNumber,
  deletions: optionalNumber,
  patch: optionalText,
});

type ChangedFile = z.infer<typeof fileSchema>;

export async function readDiff(context: ReadContext): Promise<Page> {
  const path = `/pulls/${context.params.number}`;
  const pull = await context.api.json(repositoryPath(context, path), pullSchema);
  const files = await loadList(context, `${path}/files`, { schema: fileSchema, idOf: ({ filename }) => filename });
  const left = files.items.filter(lacksPatch).length;
  const text = `GitHub gives no diff for ${pluralize(left, 'binary or very large file')}. For the whole diff, end the URL with .diff in place of its last part.`;
  return toPage(context, {
    title: pull.title,
    intro: [pullFactLine(context, pull)],
    sections: files.items.map(toSection),
    metadata: { date: dayOf(pull.created_at) },
    notices: [...cutNotices(files, 'files', pull.changed_files), ...(left > 0 ? [notice('diff_omitted', text)] : [])],
  });
}

function lacksPatch({ patch, status, additions, deletions }: ChangedFile): boolean {
  return !patch && (status !== 'renamed' || Boolean(additions || deletions));
}

function toSection(file: ChangedFile): DocumentSection {
  const { filename, previous_filename: previous, status, additions = 0, deletions = 0, patch } = file;
  const facts = factLine(
    previous ? `renamed from ${previous}` : status,
    `+${additions} -${deletions}`,
    lacksPatch(file) && 'no diff: binary or too large',
  );
  return {
    heading: filename,
    markdown: patch ? `${facts}\n\n${codeBlock(patch, 'diff')}` : facts,
    ids: [`diff-${createHash('sha256').update(filename).digest('hex')}`],
  };
}
