/** Reads and writes the `cairn.*` settings. */
import * as vscode from 'vscode';
import { checkSettings, narrowerScope, DEFAULT_SETTINGS, type Settings } from '../../core/settings';

/** A workspace must not choose where keys and messages go, or have history erased, moved or brought in. */
const USER_ONLY: readonly string[] = [
  'provider',
  'baseUrl',
  'cloud.region',
  'cloud.project',
  'cloud.profile',
  'history.keepDays',
  'history.folder',
  'import.follow',
];

export class Configuration implements vscode.Disposable {
  private cached: Settings | undefined;
  private reported: readonly string[] = [];
  private readonly emitter = new vscode.EventEmitter<void>();
  private readonly subscriptions = vscode.Disposable.from(
    this.emitter,
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('cairn') && this.changed(),
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.changed()),
  );

  readonly onDidChange = this.emitter.event;

  get(): Settings {
    return (this.cached ??= this.read());
  }

  async update(changes: Partial<Settings>): Promise<void> {
    const section = vscode.workspace.getConfiguration('cairn');
    for (const [name, value] of Object.entries(changes)) {
      // Writing the user's value would have no effect where the workspace overrides it.
      const isOverridden = workspaceMaySet(name) && section.inspect(name)?.workspaceValue !== undefined;
      const isDefault = USER_ONLY.includes(name) && value === DEFAULT_SETTINGS[name as keyof Settings];
      await section.update(
        name,
        isDefault ? undefined : value,
        isOverridden ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global,
      );
      this.cached = undefined;
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private changed(): void {
    this.cached = undefined;
    this.emitter.fire();
  }

  private read(): Settings {
    const section = vscode.workspace.getConfiguration('cairn');
    const { settings, problems } = checkSettings((name) => {
      const usersOwn = section.inspect(name)?.globalValue;
      if (!workspaceMaySet(name)) return usersOwn;
      return name === 'memory.scope' ? narrowerScope(usersOwn, section.get(name)) : section.get(name);
    });
    const news = problems.filter((problem) => !this.reported.includes(problem));
    this.reported = problems;
    if (news.length > 0) void vscode.window.showWarningMessage(news.join(' '));
    return settings;
  }
}

function workspaceMaySet(name: string): boolean {
  return vscode.workspace.isTrusted && !USER_ONLY.includes(name);
}
