/** What a page shows, as the host's updates make it. The panel and the tests share this one reducer. */
import type { Update } from './updates';
import type { Item, Preview, ReplyView, Status } from './view';

/** The part of the transcript that is loaded. */
export interface Stretch {
  ids: readonly string[];
  hasOlder: boolean;
  hasNewer: boolean;
}

export interface Screen {
  /** Null until the host has answered, and empty while it has yet to open one. */
  conversation: string | null;
  /** Null between a reset and its items. */
  stretch: Stretch | null;
  items: ReadonlyMap<string, Item>;
  status: Status;
  handoffText: string;
  preview: Preview | null;
}

export const IDLE_STATUS: Status = {
  connection: { connected: true, model: '', server: '' },
  title: '',
  busy: false,
  activity: null,
  queue: [],
  paused: false,
  alert: null,
  notices: [],
  meter: { tokens: 0, budget: 0, tokensPerByte: 0, estimated: true },
  monthCost: null,
  card: null,
  handoff: null,
  attachments: [],
  activeFile: null,
  failedCommand: null,
  canRun: false,
  running: [],
  failingTests: null,
  permission: null,
  related: null,
  noteOffer: null,
  back: null,
  trimmedThrough: 0,
  lastExchange: null,
};

export const BLANK_SCREEN: Screen = {
  conversation: null,
  stretch: null,
  items: new Map(),
  status: IDLE_STATUS,
  handoffText: '',
  preview: null,
};

const NEW_REPLY: ReplyView = { parts: [], state: 'streaming', canContinue: false };

/** Whatever an update does not change keeps its identity, so that only the rest is drawn again. */
export function reduce(screen: Screen, update: Update): Screen {
  switch (update.type) {
    case 'reset':
      return { ...BLANK_SCREEN, conversation: update.conversation };
    case 'items': {
      const { ids, changed, hasOlder, hasNewer } = update;
      const known = new Map([...screen.items, ...changed.map((item) => [item.id, item] as const)]);
      const shown = new Set(ids);
      const items = new Map([...known].filter(([id]) => shown.has(id)));
      return { ...screen, items, stretch: { ids, hasOlder, hasNewer } };
    }
    case 'delta': {
      const item = screen.items.get(update.id);
      if (item?.kind !== 'exchange') return screen;
      const reply = withText(item.reply ?? NEW_REPLY, update);
      return { ...screen, items: new Map(screen.items).set(item.id, { ...item, reply }) };
    }
    case 'status': {
      const isHandoffOver = update.status.handoff === null && screen.status.handoff !== null;
      const handoffText = isHandoffOver ? '' : screen.handoffText;
      return { ...screen, handoffText, status: { ...screen.status, ...update.status } };
    }
    case 'handoff-text':
      return { ...screen, handoffText: (update.append ? screen.handoffText : '') + update.text };
    case 'preview':
      return { ...screen, preview: update.preview };
    default:
      return screen;
  }
}

function withText(reply: ReplyView, { kind, text }: Extract<Update, { type: 'delta' }>): ReplyView {
  const last = reply.parts.at(-1);
  const parts =
    last?.kind === kind
      ? reply.parts.with(-1, { kind, text: last.text + text })
      : [...reply.parts, { kind, text }];
  return { ...reply, parts };
}
