/** Days as the user's clock has them. Worded by hand, because the first use of Intl costs tens of milliseconds. */

export function isSameDay(one: number, other: number): boolean {
  return new Date(one).toDateString() === new Date(other).toDateString();
}

/** "Mon 9 Mar 2026". */
export function dateOf(at: number): string {
  const [weekday, month, day, ...year] = new Date(at).toDateString().split(' ');
  return [weekday, Number(day), month, ...year].join(' ');
}

export function dayOf(at: number, now: number): string {
  const yesterday = new Date(now).setDate(new Date(now).getDate() - 1);
  return isSameDay(at, now) ? 'Today' : isSameDay(at, yesterday) ? 'Yesterday' : dateOf(at);
}
