/** Building long regular expressions from readable parts. */

/** A group that matches any one of the alternatives. */
export function anyOf(...alternatives: string[]): string {
  return `(?:${alternatives.join('|')})`;
}

/** Finds any of the alternatives as whole words. */
export function phrases(...alternatives: string[]): RegExp {
  return new RegExp(`\\b${anyOf(...alternatives)}\\b`);
}

/** The nouns for something that has gone wrong. */
export const TROUBLE =
  '(?:error|issue|problem|bug|failure|exception|crash|warning|traceback|glitch|leak)e?s?';
