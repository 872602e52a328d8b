/** Gathers what shapes one conversation's requests besides its entries: settings, model, tools, project, notes, date. */
import { serverId, type Target, targetId } from '../../core/endpoint';
import type { ModelInfo, Prompt } from '../../core/model/api';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import type { Project } from '../../core/prompt/preamble';
import { limitsFor } from '../../core/model/tokens/limits';
import { DEFAULT_TOKENS_PER_BYTE } from '../../core/model/tokens/size';
import type { Settings } from '../../core/settings';
import type { Access } from '../memory/access';
import type { Notes } from '../memory/notes';
import type { QuotedSources } from '../memory/quoted-sources';
import type { EditorTools } from '../ports/editor-tools';
import type { ModelServer } from '../ports/model-server';
import type { Workspace } from '../ports/workspace';
import { LEAST_TOOLS, offeredTools } from '../tools/registry';
import type { Connections } from './connections';
import type { ConversationModel } from './conversation-model';
import type { Refusals } from './refusals';

const PROJECT_MAX_BYTES = 16_000;
const PROJECT_SHARE_OF_BUDGET = 0.15;
/** One attachment never pushes the conversation out. */
const ATTACHMENT_SHARE_OF_BUDGET = 0.25;

/** A model with no tools and no larger window tends to answer the instruction about tags, and not the user. */
const SMALL_MODEL_WINDOW = 8192;

export class RequestInputsReader {
  /** The workspace's instructions, as last read. */
  project: Project | undefined;
  hasReadProject = false;
  private earlier: number | undefined;
  private facts: RequestInputs['workspace'];

  constructor(
    private readonly connections: Connections,
    private readonly workspace: Pick<Workspace, 'isReadable' | 'projectInstructions' | 'describe'>,
    private readonly editor: EditorTools,
    private readonly model: ConversationModel,
    readonly settings: () => Settings,
    private readonly today: () => string,
    private readonly memory: {
      notes: Notes;
      sources: QuotedSources;
      access: Access;
      countOthers: () => Promise<number>;
    },
  ) {}

  get description(): ModelInfo | undefined {
    return this.connections.descriptionOf(this.target);
  }

  get refusals(): Refusals {
    return this.refusalsOf(this.target);
  }

  get target(): Target {
    return this.model.target;
  }

  get attachmentMaxBytes(): number {
    return this.bytesFor(ATTACHMENT_SHARE_OF_BUDGET);
  }

  /** Undefined until the user connects. */
  server(target = this.target): Promise<ModelServer | undefined> {
    return this.connections.server(target.endpoint);
  }

  /** The conversation stays with a server that answers, even if only the settings have named it so far. */
  keepAddress(target: Target): Promise<void> {
    return this.connections.remembered.keep(target);
  }

  wasConnectedSince(time: number): boolean {
    return this.connections.wasConnectedSince(this.target.endpoint, time);
  }

  refusalsOf(target: Target): Refusals {
    return this.connections.refusalsOf(target);
  }

  /** The body that the provider would send. */
  async encode(prompt: Prompt): Promise<object> {
    return ((await this.server()) ?? (await this.connections.trial(this.target.endpoint))).encode(prompt);
  }

  /** As last seen, without waiting for the server or the disk. */
  current(target = this.target): RequestInputs {
    const description = this.connections.descriptionOf(target);
    const refusals = this.refusalsOf(target);
    const answered = this.connections.remembered.windowOf(target) ?? Infinity;
    const model = refusals.limit({
      id: target.model,
      ...description,
      server: serverId(target.endpoint),
      ...(answered < (description?.window ?? Infinity) && { window: answered, windowIsUsers: true }),
    });
    const settings = this.settings();
    const canReadFiles = this.workspace.isReadable();
    return {
      settings: refusals.features.has('cache') ? { ...settings, cache: 'off' } : settings,
      model,
      modelIsDescribed: !!description && (!description.loadsOnDemand || !!model.window),
      tools: model.tools === false ? [] : offeredTools(canReadFiles, this.editor),
      memoryTools: model.tools === false ? [] : LEAST_TOOLS,
      withoutTags:
        refusals.features.has('tags') ||
        (model.tools === false && (model.window ?? Infinity) <= SMALL_MODEL_WINDOW),
      project: this.project,
      workspace: this.facts,
      mayUseProject: canReadFiles,
      notes: this.memory.notes.all,
      earlier: this.earlier,
      alwaysAllowedAt: this.memory.access.grantedAt,
      today: this.today(),
    };
  }

  /** `signal` is that of a request which is about to leave. `held` is the model of a reply that has begun. */
  async refresh(signal?: AbortSignal, held?: Target): Promise<RequestInputs> {
    if (signal) await this.connections.untilUnchanging();
    await this.model.followSettings();
    const target = held ?? this.target;
    await (signal ? this.connections.prepare(target, signal) : this.connections.describe(target));
    const { notes, sources, access, countOthers } = this.memory;
    await Promise.all([this.readProject(), notes.refresh(), access.refresh().then(() => sources.refresh())]);
    // A change in mid-reply would make the reply begin again.
    if (!held) this.facts = await this.workspace.describe();
    this.earlier ||= await countOthers();
    if (signal) await this.connections.untilUnchanging();
    return held || targetId(this.target) === targetId(target) ? this.current(target) : this.refresh(signal);
  }

  /** As `current`, after the server has been asked about the model once more. */
  async recheck(): Promise<RequestInputs> {
    await this.connections.recheck(this.target);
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
