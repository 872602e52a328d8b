/** The workspace's notes, as this window last read them. Only the user's action saves one. */
import { MAX_NOTE_LENGTH, type Note, NOTES_SHARE_OF_BUDGET } from '../../core/recall/notes';
import { noteTokens } from '../../core/prompt/additions';
import { findSecrets } from '../../core/secrets/secrets';
import { formatCount, isBlank } from '../../core/text';
import type { Editor } from '../ports/editor';
import type { NoteStore } from '../ports/memory';
import type { System } from '../ports/system';
import { askAboutSecrets } from '../recording/send-checks';

export type NoteSource = Pick<Note, 'conversation' | 'message' | 'file'>;

const SAVING_IS_OFF = 'A note is kept on disk, and saving is off (cairn.history.persist).';

export class Notes {
  all: readonly Note[] = [];
  /** Why they could not be read at the last try. */
  problem: string | undefined;

  constructor(
    private readonly store: NoteStore,
    private readonly editor: Pick<Editor, 'settings' | 'askAboutSecrets' | 'askForNote'>,
    private readonly system: Pick<System, 'now' | 'newId'>,
    private readonly changed: () => void,
  ) {}

  /** Takes in what other windows have saved. Never rejects: see `problem`. */
  async refresh(): Promise<readonly Note[]> {
    try {
      this.take(await this.store.read());
    } catch (error) {
      this.take([], error instanceof Error ? error.message : String(error));
    }
    return this.all;
  }

  /**
   * Lets the user edit the text, and saves it unless they cancel. A text that is refused comes back with the
   * reason, so that nothing typed is lost. With an `id`, it replaces that note.
   */
  async edit(start: NoteSource & { id?: string; text: string }, budget: number): Promise<boolean> {
    let { text } = start;
    for (let problem: string | undefined; ;) {
      const typed = await this.editor.askForNote(text, problem);
      if (typed === undefined || isBlank(typed)) return false;
      text = typed.trim().toWellFormed();
      const outcome = await this.save({ ...start, text }, budget);
      if (outcome.isSaved) return true;
      problem = outcome.problem;
    }
  }

  /** With an `id`, it replaces that note. A text that is saved already stays as it is. */
  async save(
    given: NoteSource & { id?: string; text: string },
    budget: number,
  ): Promise<{ isSaved: boolean; problem?: string }> {
    const { editor, system } = this;
    const problem = this.whyNotSavable(
      { id: given.id ?? '', at: 0, text: given.text },
      await this.refresh(),
      budget,
    );
    const checked = problem
      ? undefined
      : await askAboutSecrets({ text: given.text, attachments: [] }, editor, 'the note');
    if (!checked) return { isSaved: false, problem };
    const note: Note = { ...given, id: given.id ?? system.newId(), at: system.now(), text: checked.text };
    if (findSecrets(note.text).length > 0) note.unmasked = true;
    else delete note.unmasked;
    try {
      await this.change((notes) => {
        const others = notes.filter(({ id }) => id !== note.id);
        return others.some(({ text }) => text === note.text) ? others : [...others, note];
      });
      return { isSaved: true };
    } catch (error) {
      return { isSaved: false, problem: error instanceof Error ? error.message : String(error) };
    }
  }

  async remove(ids: readonly string[]): Promise<void> {
    if (ids.length > 0) await this.change((notes) => notes.filter(({ id }) => !ids.includes(id)));
  }

  /** From an import, Recover or Undo. Gives how many were new here. */
  async add(arrivals: readonly Note[]): Promise<number> {
    if (arrivals.length === 0) return 0;
    if (!this.editor.settings()['history.persist']) throw new Error(SAVING_IS_OFF);
    let added: Note[] = [];
    await this.change((notes) => {
      added = arrivals.filter((each) => !notes.some(({ id, text }) => id === each.id || text === each.text));
      return [...notes, ...added];
    });
    return added.length;
  }

  private whyNotSavable(note: Note, notes: readonly Note[], budget: number): string | undefined {
    if (!this.editor.settings()['history.persist']) return SAVING_IS_OFF;
    if (note.text.length > MAX_NOTE_LENGTH)
      return `A note has at most ${formatCount(MAX_NOTE_LENGTH)} characters, and this one has ${formatCount(note.text.length)}.`;
    const tokens = [...notes.filter(({ id }) => id !== note.id), note].reduce(
      (sum, each) => sum + noteTokens(each),
      0,
    );
    const most = Math.floor(budget * NOTES_SHARE_OF_BUDGET);
    if (tokens <= most) return undefined;
    return `Notes may take a tenth of the budget, which is ${formatCount(most)} tokens, and with this one they would take ${formatCount(tokens)}. Shorten it, or delete one in Show Notes.`;
  }

  private async change(change: (notes: Note[]) => Note[]): Promise<void> {
    this.take(await this.store.change(change));
  }

  private take(notes: Note[], problem?: string): void {
    // A note from a clock that was ahead would wait for its time to be sent.
    const all = notes.map((note) => (note.at > this.system.now() ? { ...note, at: 0 } : note));
    if (problem === this.problem && JSON.stringify(all) === JSON.stringify(this.all)) return;
    this.all = all;
    this.problem = problem;
    this.changed();
  }
}
