/** Times as the user's clock shows them. */
import { plural } from '../core/text';

const MINUTE_MS = 60_000;
const UNITS = [
  ['year', 525_600],
  ['month', 43_200],
  ['day', 1440],
  ['hour', 60],
  ['minute', 1],
] as const;

/** "2026-03-09 14:05". */
export function localTime(at: number): string {
  const time = new Date(at);
  const two = (value: number): string => String(value).padStart(2, '0');
  return `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())} ${two(time.getHours())}:${two(time.getMinutes())}`;
}

/** "3 days ago". */
export function age(at: number, now: number): string {
  const minutes = (now - at) / MINUTE_MS;
  const [unit, size] = UNITS.find(([, length]) => minutes >= length) ?? [];
  return unit && size ? `${plural(Math.floor(minutes / size), unit)} ago` : 'just now';
}
