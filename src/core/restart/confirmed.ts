/** Whether the user says that it works, or is fixed. */
export function confirmsSuccess(text: string): boolean {
  return /^(?:that|it) (?:works|worked|fixed it)[.!]/i.test(text);
}
