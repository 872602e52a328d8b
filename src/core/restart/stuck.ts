/** Whether the same failure is being reported a third time. */
export const STUCK_WINDOW = 12;

export function isStuck(messages: readonly string[]): boolean {
  return messages.length >= 3 && messages.slice(-2).every((text) => /\bsame error\b/i.test(text));
}
