// Walking times by Naismith's rule:
// an hour for every 5 km, and another for every 600 m of ascent.
const KM_PER_HOUR = 5;
const ASCENT_PER_HOUR = 600;

export function minutesFor({ km, ascent = 0 }) {
  return Math.round(60 * (km / KM_PER_HOUR + ascent / ASCENT_PER_HOUR));
}

export function describeWalk(legs) {
  const minutes = legs.reduce((sum, leg) => sum + minutesFor(leg), 0);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
