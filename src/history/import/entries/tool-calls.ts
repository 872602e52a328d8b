/** Gives the tool calls of one conversation the ids and names that the API takes. */
import type { ToolCall } from '../../../core/conversation/entries';
import { quoted, type RepairLog } from '../report';

const VALID_ID = /^[\w-]{1,64}$/;

export function validToolName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64) || 'tool';
}

export class ToolCalls {
  private readonly ids = new Set<string>();

  constructor(
    private readonly idPrefix: string,
    private readonly report: RepairLog,
  ) {}

  repaired(call: ToolCall, place: string): ToolCall {
    const id = VALID_ID.test(call.id) && !this.ids.has(call.id) ? call.id : this.freeId();
    const name = validToolName(call.name);
    if (id !== call.id) this.report.add('toolId', place);
    if (name !== call.name) this.report.add('toolName', `${quoted(call.name)} in ${place}`);
    this.ids.add(id);
    return { ...call, id, name };
  }

  private freeId(): string {
    for (let count = this.ids.size; ; count++) {
      const id = `toolu_${this.idPrefix}_${count}`;
      if (!this.ids.has(id)) return id;
    }
  }
}

/** The calls of one reply that wait for their results, which name them by the ids that the file gave. */
export class WaitingCalls {
  private readonly byGivenId = new Map<string, { ids: string[]; answered: number }>();

  add(givenId: string, id: string): void {
    const calls = this.byGivenId.get(givenId) ?? { ids: [], answered: 0 };
    calls.ids.push(id);
    this.byGivenId.set(givenId, calls);
  }

  /** Our id of the first such call that has no result yet. */
  answer(givenId: string): string | undefined {
    const calls = this.byGivenId.get(givenId);
    return calls?.ids[calls.answered++];
  }
}
