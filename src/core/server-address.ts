/** Server addresses as people type them. */

/** The address without a final `/`, `/v1` or `/v1/messages`; undefined if it is no plain http(s) address. */
export function normaliseAddress(typed: string): string | undefined {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  const isLocal = !hasScheme && isLoopback(`http://${text}`);
  // A bare word is far more likely a slip than a host.
  if (!hasScheme && !isLocal && !/[.:]/.test(text)) return undefined;
  const candidate = hasScheme ? text : `${isLocal ? 'http' : 'https'}://${text}`;
  if (/\s/.test(text) || !URL.canParse(candidate)) return undefined;
  const url = new URL(candidate);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password || url.search) return undefined;
  return url.origin + url.pathname.replace(/(\/v1(\/messages)?)?\/*$/, '');
}

export function isLoopback(address: string): boolean {
  return URL.canParse(address) && /^(localhost|\[::1\]|127(\.\d+){3})$/.test(new URL(address).hostname);
}
