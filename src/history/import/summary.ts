/** A conversation's row in the checklist of an import. */
import { excerpt } from '../../core/text';
import type { TransferRecord } from '../../core/export/record';
import { OPENING_MESSAGE } from './entries/entry-writer';

export interface ImportSummary {
  id: string;
  title: string;
  /** When its last message was written. */
  at: number;
  /** How many messages a person typed. */
  typed: number;
  /** The other tool that it is from. */
  source?: string;
}

const TITLE_LENGTH = 60;

export function summarise({ id, entries }: TransferRecord): ImportSummary {
  const summary: ImportSummary = { id, title: '', at: entries[0]?.at ?? 0, typed: 0 };
  for (const entry of entries) {
    if (entry.type === 'imported') summary.source = entry.source;
    if (entry.type === 'title') summary.title = entry.text;
    if (entry.type !== 'message') continue;
    summary.at = entry.at;
    if (entry.text === OPENING_MESSAGE) continue;
    summary.typed++;
    summary.title ||= excerpt(entry.text, TITLE_LENGTH) || (entry.attachments[0]?.name ?? '');
  }
  return summary;
}
