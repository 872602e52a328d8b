// Environments for child processes. They are allow-lists, so no key or token reaches a test or an editor.

const SYSTEM = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\w+|TZ|TMPDIR|TEMP|TMP|CI)$/,
  /^(TERM|COLORTERM|NO_COLOR|FORCE_COLOR)$/,
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_\w+|WSL_\w+)$/,
  /^(SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|USERNAME|HOMEDRIVE|HOMEPATH)$/,
  /^(APPDATA|LOCALAPPDATA|PROGRAMDATA|PROGRAMFILES|PROGRAMFILES\(X86\))$/,
  /^CAIRN_\w+$/,
];

const DOWNLOADS = [
  /^(HTTP|HTTPS|ALL|NO)_PROXY$/,
  /^(NODE_EXTRA_CA_CERTS|NODE_USE_ENV_PROXY|SSL_CERT_FILE|SSL_CERT_DIR|CURL_CA_BUNDLE|REQUESTS_CA_BUNDLE)$/,
  /^(CONDARC|MAMBARC|MAMBA_ROOT_PREFIX|CONDA_PKGS_DIRS|(CONDA|MAMBA)_SSL_VERIFY)$/,
  /^(PLAYWRIGHT_BROWSERS_PATH|PLAYWRIGHT_DOWNLOAD_HOST|HF_HOME|HF_ENDPOINT|HF_HUB_(?!\w*TOKEN)\w+)$/,
];

/** What the system and downloads need from `env`, and the project's own CAIRN_* variables. */
export function scrubbedEnv(env = process.env) {
  const allowed = [...SYSTEM, ...DOWNLOADS];
  const names = Object.keys(env).filter((name) => allowed.some((rule) => rule.test(name.toUpperCase())));
  return Object.fromEntries(names.map((name) => [name, env[name]]));
}
