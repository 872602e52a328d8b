/** The clock, chance and the log, which the core does without. */

export interface System {
  now(): number;
  /** The user's date, as YYYY-MM-DD. */
  today(): string;
  newId(): string;
  /** Resolves after `ms`, or as soon as `signal` aborts. */
  pause(ms: number, signal?: AbortSignal): Promise<void>;
  /** Resolves to undefined if `work` takes longer than a user may be kept waiting for something optional. */
  unlessSlow<Result>(work: Promise<Result>): Promise<Result | undefined>;
  /** Never give it a key, a message's text or a server's own words. */
  log(line: string): void;
}

/**
 * The editor's secret storage. An empty key means "connected, and none is needed".
 * A second line, if there is one, is the id of the key's workspace.
 */
export interface Keys {
  get(name: string): Promise<string | undefined>;
  set(name: string, key: string): Promise<void>;
  forget(name: string): Promise<void>;
}
