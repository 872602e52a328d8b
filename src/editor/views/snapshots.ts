/** A read-only file system in memory, for showing attachments and requests without writing them to disk. */
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { isMultiDiff, SNAPSHOT_SCHEME, urisOf } from './snapshot-tabs';

export { SNAPSHOT_SCHEME };

export class Snapshots implements vscode.Disposable {
  /** By the authority of their URI, which the editor shows nowhere. */
  private readonly contents = new Map<string, Uint8Array>();
  /** Those whose tab may not exist yet. */
  private readonly opening = new Set<string>();
  private registration?: vscode.Disposable;

  /** The editor chooses the language, or the image viewer, by the ending of `name`. */
  async open(name: string, content: Uint8Array | string): Promise<void> {
    await this.show([{ name, content }], (uris) => vscode.commands.executeCommand('vscode.open', ...uris));
  }

  /** Gives the files URIs, which last for as long as a tab that `openTab` opens shows them. */
  async show(
    files: { name: string; content: Uint8Array | string; keepsFolders?: boolean }[],
    openTab: (uris: vscode.Uri[]) => Thenable<unknown>,
  ): Promise<void> {
    this.registration ??= this.register();
    const uris = files.map(({ name, content, keepsFolders }) => {
      const authority = randomUUID();
      // The mark keeps `files.encoding` from being applied to this text.
      this.contents.set(authority, typeof content === 'string' ? Buffer.from(`\uFEFF${content}`) : content);
      this.opening.add(authority);
      return vscode.Uri.from({
        scheme: SNAPSHOT_SCHEME,
        authority,
        path: `/${keepsFolders ? name : fileNameFor(name)}`,
      });
    });
    try {
      await openTab(uris);
    } finally {
      for (const { authority } of uris) this.opening.delete(authority);
    }
  }

  dispose(): void {
    this.registration?.dispose();
    this.contents.clear();
  }

  private register(): vscode.Disposable {
    const readFile = (uri: vscode.Uri): Uint8Array => {
      const content = this.contents.get(uri.authority);
      if (!content) throw vscode.FileSystemError.FileNotFound(uri);
      return content;
    };
    const refuse = (uri: vscode.Uri): never => {
      throw vscode.FileSystemError.NoPermissions(uri);
    };
    const nothing = (): vscode.Disposable => vscode.Disposable.from();
    const provider: vscode.FileSystemProvider = {
      readFile,
      stat: (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: readFile(uri).length }),
      readDirectory: () => [],
      onDidChangeFile: nothing,
      watch: nothing,
      writeFile: refuse,
      createDirectory: refuse,
      rename: refuse,
      delete: refuse,
    };
    return vscode.Disposable.from(
      vscode.workspace.registerFileSystemProvider(SNAPSHOT_SCHEME, provider, {
        isReadonly: true,
        isCaseSensitive: true,
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.length > 0) this.freeClosed();
      }),
    );
  }

  private freeClosed(): void {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    // The editor does not list a multi-file diff's new and deleted files.
    if (tabs.some(({ input }) => isMultiDiff(input))) return;
    const shown = new Set(tabs.flatMap(urisOf).map(({ authority }) => authority));
    for (const key of this.contents.keys()) {
      if (!shown.has(key) && !this.opening.has(key)) this.contents.delete(key);
    }
  }
}

/** "src/a.ts:10-24" becomes "a (10-24).ts", so that it still ends like its language. */
function fileNameFor(name: string): string {
  const last = name.split(/[\\/]/).at(-1)?.slice(-200) || 'snapshot';
  return last === '@diff' ? 'changes.diff' : last.replace(/(\.\w+):(\d+(?:-\d+)?)$/, ' ($2)$1');
}
