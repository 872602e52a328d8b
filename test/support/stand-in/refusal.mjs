/** How the stand-in's checks turn a request down. */

export class Refusal extends Error {
  /** `fields` join the error in the response's body. */
  constructor(message, status = 400, fields = {}) {
    super(message);
    this.status = status;
    this.fields = fields;
  }
}

export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}
