/** Checks a proposal against its file as the pending changes leave it, and gives what is to be recorded. */
import type { EntryOf } from '../../core/conversation/entries';
import type { Proposal } from '../../core/conversation/proposals';
import { draftOf, type DraftLine } from '../../core/edits/draft';
import type { Edit } from '../../core/edits/edit';
import { markOfText, resultOf } from '../../core/edits/file-result';
import { netChange } from '../../core/edits/net-change';
import { describeEdits, type Placed, placeEdits, unedited } from '../../core/edits/place';
import { type EditRefusal, refuse } from '../../core/edits/refusal';

export interface PendingFile {
  /** Its name once the pending changes are made, and in the workspace now. */
  name: string;
  origin: string;
  /** Without them. */
  text: string | undefined;
}

export type Checked = Omit<EntryOf<'edit'>, 'type' | 'id' | 'at' | 'message'> & {
  /** Earlier proposals that it takes the place of, or that the file has outgrown. */
  superseded: Proposal[];
};

export type Objection = Pick<EditRefusal, 'forUser' | 'forModel'> & { reason?: EditRefusal['reason'] };

interface Known {
  text: string | undefined;
  count: number;
  saved: DraftLine[];
  placed: Placed;
}

/** It serves one reply. */
export class ProposalChecker {
  /** Each file with the edits so far, so that the next edit does not place them all again. */
  private readonly files = new Map<string, Known>();

  /**
   * A model may revise an earlier reply's proposal by quoting the file as it still is. That edit then takes the
   * place of those with the same old text, or of those that stand in its way.
   */
  edits(
    file: PendingFile,
    earlier: Proposal[],
    mayReplace: (proposal: Proposal) => boolean,
    editsFor: (text: string | undefined) => Edit[] | Objection,
  ): Checked | Objection {
    const replaceable = earlier.filter((each) => mayReplace(each) && each.entry.replacements.length > 0);
    const tryWithout = (superseded: Proposal[]): Checked | Objection | undefined => {
      const before = this.placed(
        file,
        earlier.filter((each) => !superseded.includes(each)),
      );
      const edits = before && editsFor(textOf(before.placed));
      if (!before || !Array.isArray(edits)) return edits as Objection | undefined;
      const after = placeEdits(
        before.placed,
        edits.map((edit) => ({ ...edit, path: file.name })),
      );
      if ('reason' in after) return after;
      this.files.set(file.origin, {
        ...before,
        count: superseded.length > 0 ? -1 : before.count + 1,
        placed: after,
      });
      const replacements = edits.map(({ oldText, newText, wholeLines }) => ({
        oldText,
        newText,
        ...(wholeLines && { wholeLines }),
      }));
      return {
        path: file.name,
        replacements,
        ...describeEdits(before.placed, after),
        net: netChange(before.saved, after.draft),
        superseded,
      };
    };
    const onSaved = replaceable.length > 0 ? editsFor(file.text) : [];
    const quoted = new Set(Array.isArray(onSaved) ? onSaved.map(({ oldText }) => oldText) : []);
    const sameText = replaceable.findIndex(({ entry }) =>
      entry.replacements.some(({ oldText }) => quoted.has(oldText)),
    );
    const attempts = [
      ...(sameText < 0 ? [] : [replaceable.slice(sameText, sameText + 1), replaceable.slice(sameText)]),
      [],
      ...replaceable.toReversed().map((each) => [each]),
    ];
    let objection: Objection | undefined;
    for (const superseded of attempts) {
      const checked = tryWithout(superseded);
      if (checked && !('forUser' in checked)) return checked;
      if (superseded.length === 0) objection = checked;
      if (
        superseded.length === 0 &&
        checked &&
        checked.reason !== 'missing' &&
        checked.reason !== 'drops-lines' &&
        checked.reason !== 'no-context'
      )
        break;
    }
    // Without an objection, the file has outgrown what is pending.
    const outgrown = file.name === file.origin ? earlier : earlier.filter(({ entry }) => !entry.renameTo);
    return objection ?? tryWithout(outgrown) ?? refuse(file.name, { reason: 'outdated' });
  }

  rename(file: PendingFile, earlier: Proposal[], renameTo: string): Checked | Objection {
    return this.whole(file, earlier, (_, { saved, placed }) => ({
      renameTo,
      net: netChange(saved, placed.draft),
    }));
  }

  deletion(file: PendingFile, earlier: Proposal[]): Checked | Objection {
    return this.whole(file, earlier, (text, { saved }) => ({
      deletes: markOfText(text),
      net: netChange(saved, []),
    }));
  }

  private whole(
    file: PendingFile,
    earlier: Proposal[],
    fieldsFor: (text: string, known: Known) => Pick<Checked, 'renameTo' | 'deletes' | 'net'>,
  ): Checked | Objection {
    const current = this.placed(file, earlier);
    const known = current ?? (file.name === file.origin ? this.placed(file, []) : undefined);
    const text = known && textOf(known.placed);
    if (!known || text === undefined) return { forUser: '', forModel: `There is no file ${file.name}.` };
    this.files.delete(file.origin);
    const superseded = current ? [] : earlier;
    return {
      path: file.name,
      replacements: [],
      hunks: [],
      added: 0,
      removed: 0,
      ...fieldsFor(text, known),
      superseded,
    };
  }

  /** Undefined if the proposals no longer fit the file. */
  private placed({ origin, text }: PendingFile, proposals: Proposal[]): Known | undefined {
    const known = this.files.get(origin);
    if (known && known.text === text && known.count === proposals.length && proposals.length > 0)
      return known;
    const result =
      proposals.length > 0
        ? resultOf(
            text,
            proposals.map(({ entry }) => entry),
          )
        : { text };
    if ('reason' in result) return undefined;
    const placed = unedited(result.text);
    return {
      text,
      count: proposals.length,
      placed,
      saved: result.text === text ? placed.original : draftOf(text ?? ''),
    };
  }
}

function textOf({ draft, exists }: Placed): string | undefined {
  return exists ? draft.map(({ text }) => text).join('\n') : undefined;
}
