// An editor profile in a folder of our own: its layout, and settings that keep the editor quiet and offline.
import fs from 'node:fs';
import path from 'node:path';

export const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'git.openRepositoryInParentFolders': 'never',
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'update.mode': 'none',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

export function profileAt(folder) {
  const userData = path.join(folder, 'data');
  const extensions = path.join(folder, 'extensions');
  return {
    folder,
    userData,
    userSettings: path.join(userData, 'User', 'settings.json'),
    // code-server is a remote editor: it reads machine-scoped settings from here, and only from here.
    machineSettings: path.join(userData, 'Machine', 'settings.json'),
    // Given to the editor as CAIRN_HISTORY_FOLDER, so that the user's own history is never touched.
    historyFolder: path.join(userData, 'cairn-history'),
    flags: ['--user-data-dir', userData, '--extensions-dir', extensions],
  };
}

export function writeSettings(file, settings) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `${JSON.stringify(settings, null, 2)}\n`);
}
