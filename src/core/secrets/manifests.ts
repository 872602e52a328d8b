/** The values of a Kubernetes Secret, which are secret whatever they are called. */
import { password } from './values';

const IS_SECRET = /^[ +-]{0,20}kind: ["']?Secret["']?\r?$/m;
/** `data:` and the lines that are indented further. */
const DATA = /^( {0,20})(?:data|stringData):\r?\n(?:\1 .*(?:\r?\n|$)){1,2000}/gm;
const ENTRY = /^ +[\w.-]+: +["']?(?<value>[^\s"']{8,})["']?\r?$/dgm;

export function secretsInManifests(text: string): { kind: string; start: number; end: number }[] {
  if (!IS_SECRET.test(text)) return [];
  const secrets = [];
  let offset = 0;
  for (const document of text.split(/^(?=---)/m)) {
    for (const data of IS_SECRET.test(document) ? document.matchAll(DATA) : []) {
      for (const entry of data[0].matchAll(ENTRY)) {
        const value = password(entry.groups?.value ?? '');
        const start = offset + data.index + (entry.indices?.groups?.value?.[0] ?? 0);
        if (value) secrets.push({ kind: 'a Kubernetes secret', start, end: start + value.length });
      }
    }
    offset += document.length;
  }
  return secrets;
}
