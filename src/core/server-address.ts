/** Server addresses as people type them. */
import type { Provider } from './endpoint';

const MESSAGES_ROUTE = /(\/v1(\/messages)?)?\/*$/;
/** What a provider adds to an address itself. */
const ROUTES: Partial<Record<Provider, RegExp>> = {
  openai: /(\/deployments\/[^/]+)?(\/chat\/completions|\/responses)?\/*$/,
  vertex: /\/*$/,
};

/** The address without a final `/` or the provider's route; undefined if it is no plain http(s) address. */
export function normaliseAddress(typed: string, provider: Provider = 'anthropic'): string | undefined {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  const isLocal = !hasScheme && isLoopback(`http://${text}`);
  // A bare word is far more likely a slip than a host.
  if (!hasScheme && !isLocal && !/[.:]/.test(text)) return undefined;
  const candidate = hasScheme ? text : `${isLocal ? 'http' : 'https'}://${text}`;
  if (/\s/.test(text) || !URL.canParse(candidate)) return undefined;
  const url = new URL(candidate);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password || url.search) return undefined;
  return url.origin + url.pathname.replace(ROUTES[provider] ?? MESSAGES_ROUTE, '');
}

export function isLoopback(address: string): boolean {
  return URL.canParse(address) && /^(localhost|\[::1\]|127(\.\d+){3})$/.test(new URL(address).hostname);
}
