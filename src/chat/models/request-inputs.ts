/** Gathers what shapes a request besides the conversation: settings, model, tools, project, date. */
import { limitsFor } from '../../core/prompt/tokens/limits';
import type { RequestInputs } from '../../core/prompt/plan';
import type { Project } from '../../core/prompt/preamble';
import { RECALL_TOOL } from '../../core/recall/recall';
import { DEFAULT_TOKENS_PER_BYTE } from '../../core/prompt/tokens/size';
import type { Connection } from './connection';
import { Refusals } from './refusals';
import type { Ports } from '../services';

const PROJECT_MAX_BYTES = 16_000;
const PROJECT_SHARE_OF_BUDGET = 0.15;
/** One attachment never pushes the conversation out. */
const ATTACHMENT_SHARE_OF_BUDGET = 0.25;

export class RequestInputsReader {
  /** The workspace's instructions, as last read. */
  project: Project | undefined;

  private readonly refusalsByTarget = new Map<string, Refusals>();

  constructor(
    private readonly ports: Ports,
    private readonly connection: Connection,
  ) {}

  /** Those of the current server and model. */
  get refusals(): Refusals {
    const { target } = this.connection;
    const refusals = this.refusalsByTarget.get(target) ?? new Refusals();
    this.refusalsByTarget.set(target, refusals);
    return refusals;
  }

  /** As last seen, without waiting for the server or the disk. */
  current(): RequestInputs {
    const { editor, workspace, system } = this.ports;
    const { connection, refusals } = this;
    const settings = editor.settings();
    const workspaceTools = workspace.tools();
    return {
      settings: refusals.features.has('cache') ? { ...settings, cache: 'off' } : settings,
      model: refusals.limit(connection.description ?? { id: settings.model }),
      modelIsDescribed: connection.description !== undefined,
      tools: refusals.features.has('tools') ? [] : [...workspaceTools, RECALL_TOOL],
      project: this.project,
      mayUseProject: workspaceTools.length > 0,
      today: system.today(),
    };
  }

  async refresh(signal?: AbortSignal): Promise<RequestInputs> {
    await this.connection.describeModel(signal);
    await this.readProject();
    return this.current();
  }

  async readProject(): Promise<void> {
    const maxBytes = Math.min(PROJECT_MAX_BYTES, this.bytesFor(PROJECT_SHARE_OF_BUDGET));
    this.project = await this.ports.workspace.projectInstructions(maxBytes);
  }

  get attachmentMaxBytes(): number {
    return this.bytesFor(ATTACHMENT_SHARE_OF_BUDGET);
  }

  private bytesFor(shareOfBudget: number): number {
    const { settings, model } = this.current();
    return Math.floor((limitsFor(settings, model).budget * shareOfBudget) / DEFAULT_TOKENS_PER_BYTE);
  }
}
