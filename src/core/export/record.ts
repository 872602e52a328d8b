/** What export takes and import gives, and the marks by which Cairn knows its own JSON. */
import type { Entry } from '../conversation/entries';

export interface TransferRecord {
  id: string;
  entries: Entry[];
}

export const EXPORT_FORMAT = 'cairn-history';
export const EXPORT_VERSION = 1;
