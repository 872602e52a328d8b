/** The families of shells, by the name of a block's language or of a terminal's shell. */

export type ShellFamily = 'posix' | 'powershell' | 'cmd';

const NAMES: [ShellFamily, RegExp][] = [
  ['posix', /^(?:(?:ba|z|k|da|gitba)?sh|fish|wsl|shell(?:script|-?session)?|sh-session|console|terminal)$/],
  ['powershell', /^(?:powershell|pwsh|ps1?)$/],
  ['cmd', /^(?:cmd|bat|batch|dos)$/],
];

export function shellFamilyOf(name: string): ShellFamily | undefined {
  return NAMES.find(([, pattern]) => pattern.test(name.toLowerCase()))?.[0];
}
