/** Gathers what shapes one conversation's requests besides its entries: settings, model, tools, project, notes, date. */
import type { ModelInfo } from '../../core/prompt/api';
import type { RequestInputs } from '../../core/prompt/plan';
import type { Project } from '../../core/prompt/preamble';
import { limitsFor } from '../../core/prompt/tokens/limits';
import { DEFAULT_TOKENS_PER_BYTE } from '../../core/prompt/tokens/size';
import { MEMORY_TOOLS } from '../../core/recall/tools';
import { PROPOSE_EDIT_TOOL } from '../../core/edits/tool';
import type { Settings } from '../../core/settings';
import type { Notes } from '../memory/notes';
import type { QuotedSources } from '../memory/quoted-sources';
import type { ModelServer } from '../ports/model-server';
import type { Workspace } from '../ports/workspace';
import type { Connection } from './connection';
import type { Refusals } from './refusals';

const PROJECT_MAX_BYTES = 16_000;
const PROJECT_SHARE_OF_BUDGET = 0.15;
/** One attachment never pushes the conversation out. */
const ATTACHMENT_SHARE_OF_BUDGET = 0.25;

export class RequestInputsReader {
  /** The workspace's instructions, as last read. */
  project: Project | undefined;
  hasReadProject = false;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Pick<Workspace, 'tools' | 'projectInstructions'>,
    /** With the conversation's own model, if it has one. */
    readonly settings: () => Settings,
    private readonly today: () => string,
    private readonly memory: { notes: Notes; sources: QuotedSources },
  ) {}

  get description(): ModelInfo | undefined {
    return this.connection.descriptionOf(this.settings().model);
  }

  get refusals(): Refusals {
    return this.connection.refusalsOf(this.settings().model);
  }

  /** The server and the model together. */
  get target(): string {
    return this.connection.targetOf(this.settings().model);
  }

  get attachmentMaxBytes(): number {
    return this.bytesFor(ATTACHMENT_SHARE_OF_BUDGET);
  }

  /** Undefined until the user connects. */
  server(): Promise<ModelServer | undefined> {
    return this.connection.server();
  }

  /** As last seen, without waiting for the server or the disk. */
  current(): RequestInputs {
    const { description, refusals } = this;
    const settings = this.settings();
    const reading = this.workspace.tools();
    const workspaceTools = reading.length > 0 ? [...reading, PROPOSE_EDIT_TOOL] : [];
    return {
      settings: refusals.features.has('cache') ? { ...settings, cache: 'off' } : settings,
      model: refusals.limit(description ?? { id: settings.model }),
      modelIsDescribed: description !== undefined,
      tools: refusals.features.has('tools') ? [] : [...workspaceTools, ...MEMORY_TOOLS],
      project: this.project,
      mayUseProject: workspaceTools.length > 0,
      notes: this.memory.notes.all,
      today: this.today(),
    };
  }

  async refresh(signal?: AbortSignal): Promise<RequestInputs> {
    await this.connection.describeModel(this.settings().model, signal);
    const { notes, sources } = this.memory;
    await Promise.all([this.readProject(), notes.refresh(), sources.refresh()]);
    return this.current();
  }

  async readProject(): Promise<void> {
    const maxBytes = Math.min(PROJECT_MAX_BYTES, this.bytesFor(PROJECT_SHARE_OF_BUDGET));
    this.project = await this.workspace.projectInstructions(maxBytes);
    this.hasReadProject = true;
  }

  private bytesFor(shareOfBudget: number): number {
    const { settings, model } = this.current();
    return Math.floor((limitsFor(settings, model).budget * shareOfBudget) / DEFAULT_TOKENS_PER_BYTE);
  }
}
