/** A stand-in for workspaceState. As in the editor, all its values are kept as one JSON string. */
export class FakeMemento {
  /** How often it has been written. */
  updates = 0;

  /** `json` is another one's, to play a restart or a stale window. */
  constructor(json = '{}') {
    this.json = json;
  }

  keys() {
    return Object.keys(JSON.parse(this.json));
  }

  get(key, fallback) {
    return JSON.parse(this.json)[key] ?? fallback;
  }

  async update(key, value) {
    this.updates++;
    this.json = JSON.stringify({ ...JSON.parse(this.json), [key]: value });
  }
}
