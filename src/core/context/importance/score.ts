/** The importance policy: how much a passage matters, from 0 to 1. It calls no model. */
import { type Exchange, isInContext } from '../../conversation/exchange';
import { Cue } from './cues';
import { type Passage, Reader } from './reading';

/** A passage that scores this much stays while there is room, however old. */
export const KEEP_SCORE = 0.7;

export interface Scored {
  readonly passage: Passage;
  /** How much it matters for what it states, whatever identifiers it holds. */
  statement: number;
  score: number;
}

/** What each cue is worth from the user, and from the assistant, whose advice is full of such words. */
const EVIDENCE: readonly (readonly [cue: number, user: number, assistant: number])[] = [
  [Cue.rule, 0.65, 0.4],
  [Cue.goal, 0.65, 0.45],
  [Cue.decision, 0.65, 0.6],
  [Cue.correction, 0.55, 0.25],
  [Cue.emphasis, 0.5, 0.35],
  [Cue.finding, 0.3, 0.35],
  [Cue.fact, 0.35, 0.3],
  [Cue.wish, 0.3, 0],
  [Cue.own, 0.3, 0.15],
  [Cue.quantity, 0.3, 0.25],
  [Cue.limit, 0.2, 0.1],
  [Cue.state, 0.15, 0.1],
];

export function scoreExchanges(exchanges: readonly Exchange[]): Scored[] {
  const reader = new Reader();
  return exchanges
    .filter(isInContext)
    .flatMap((exchange) => reader.read(exchange))
    .map((passage) => {
      const statement = statementScore(passage);
      const specific = passage.terms.reduce((sum, term) => sum + term.specificity, 0);
      return { passage, statement, score: 1 - (1 - statement) * (1 - Math.min(0.5, specific * 0.25)) };
    });
}

function statementScore({ part, cues, code, asks, terms }: Passage): number {
  if (code || terms.length === 0 || part.source === 'attachment' || part.source === 'tool') return 0;
  const byUser = part.source === 'user';
  let doubt = byUser ? 0.75 : 1;
  for (const [cue, user, assistant] of EVIDENCE) if (cues & cue) doubt *= 1 - (byUser ? user : assistant);
  return (1 - doubt) * (asks ? 0.6 : 1) * (cues & (Cue.hedge | Cue.smallTalk | Cue.passing) ? 0.7 : 1);
}
