/** A draft as it is stored. Nobody has been asked about its secrets yet, so they are masked. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Attachment } from '../../core/conversation/entries';
import { leadInAfter, maskSecrets } from '../../core/secrets/secrets';
import { endOfPiece, PIECE_LENGTH } from '../../core/secrets/pieces';
import { digest } from '../../disk/layout';
import type { StoredDraft } from '../state-cache/state-format';

export class DraftMasker {
  /** The pieces of the last draft, so that typing on after a long paste masks only what has changed. */
  private known = new Map<string, string>();

  async masked({ text, attachments, handoff, handoffState, ...rest }: StoredDraft): Promise<StoredDraft> {
    const earlier = this.known;
    this.known = new Map();
    const mask = (whole: string): Promise<string> => this.maskInPieces(whole, earlier);
    const maskAttachment = async (attachment: Attachment): Promise<Attachment> => {
      if (attachment.kind !== 'text') return attachment;
      const { masked = attachment.text, ...fields } = attachment;
      return { ...fields, text: await mask(masked) };
    };
    return {
      ...rest,
      text: await mask(text),
      attachments: await Promise.all(attachments.map(maskAttachment)),
      ...(handoff !== undefined && { handoff: await mask(handoff) }),
      ...(handoffState && { handoffState: { ...handoffState, purpose: await mask(handoffState.purpose) } }),
    };
  }

  private async maskInPieces(text: string, earlier: Map<string, string>): Promise<string> {
    let [masked, leadIn] = ['', ''];
    for (let rest = text; rest !== '';) {
      const piece =
        rest.length > PIECE_LENGTH ? rest.slice(0, endOfPiece(rest.slice(0, PIECE_LENGTH))) : rest;
      const key = digest(`${leadIn}\0${piece}`);
      const result = earlier.get(key) ?? maskSecrets(piece, leadIn);
      this.known.set(key, result);
      masked += result;
      rest = rest.slice(piece.length);
      if (rest === '') break;
      leadIn = leadInAfter(leadIn + piece);
      await nextTurn();
    }
    return masked;
  }
}
