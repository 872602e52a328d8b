/** The files that are withheld for their name alone. Case never matters, as on some file systems. */

const ENVIRONMENT_FILE = /^\.env($|[._-])|^\.envrc$|\.env$|^\.flaskenv$|^\.dev\.vars($|\.)/;
const TEMPLATE = /(^|[._-])(example|sample|template|dist)($|\.)/;
const BACKUP_ENDING = /(~|\.(bak|old|orig|backup|save|swp))$/;

const SECRET_NAMES = [
  /^id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfvars|tfvars\.json|tfstate)$/,
  /^[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|vault-token|my\.cnf)$/,
  /^\.?(credentials|secrets?)\.(json|ya?ml|toml|ini|xml|csv|txt|properties|tfrc\.json)$/,
  /^(\.?credentials|\.secrets?|kubeconfig|application_default_credentials\.json)$/,
  /^(client_secret|service[_-]?account).*\.json$/,
];

const SECRET_PLACES =
  /(^|\/)(\.(ssh|gnupg|aws|azure|password-store|secrets|config\/gcloud)\/|\.config\/gh\/hosts\.yml$|\.kube\/config$|\.docker\/config\.json$)/;

/** `path` is relative, with forward slashes. */
export function isSecretFile(path: string): boolean {
  const lower = path.toLowerCase();
  if (SECRET_PLACES.test(lower)) return true;
  const name = lower.slice(lower.lastIndexOf('/') + 1).replace(BACKUP_ENDING, '');
  if (ENVIRONMENT_FILE.test(name)) return !TEMPLATE.test(name);
  return SECRET_NAMES.some((pattern) => pattern.test(name));
}

export function isGitInternal(path: string): boolean {
  return /(^|\/)\.git(\/|$)/i.test(path);
}

/** An export under the name that Cairn offers, or a history folder. Both hold what the user has not opened to the model. */
export function isCairnsOwn(path: string): boolean {
  return /(^|\/)(cairn-\d{4}-\d\d-\d\d[^/]*\.(md|json)$|workspaces\/[0-9a-f]{32}\/)/i.test(path);
}

/** An installed package's file. Folders such as `node_modules/.cache` hold the project's own builds. */
export function isDependency(path: string): boolean {
  return /(^|\/)(node_modules|site-packages)\/(\.pnpm\/|[^.])/.test(path);
}
