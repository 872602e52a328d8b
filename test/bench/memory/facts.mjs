/**
 * What is planted, in four styles: who says it, the sentence, and a query that should find it again.
 * A fact counts as kept only if the whole sentence is sent. All of this text is model-written.
 */
const user = (text, query) => ({ speaker: 'user', text, query });
const assistant = (text, query) => ({ speaker: 'assistant', text, query });

/** The scoring was tuned on these. */
export const TUNING_STYLES = {
  technical: [
    user('The staging database listens on port 6543.', 'staging database port'),
    user('Our invoices live in billing/archive/issued.', 'where are invoices kept'),
    user('Never call flushLedger from a request handler.', 'rule about flushLedger'),
    user('The goal is a CSV importer for the warehouse catalogue.', 'goal of the project'),
    user('We decided on Svelte and Fastify for the portal.', 'portal framework'),
    user('Correction: the upload limit is 35 MB.', 'upload limit'),
    user('Priya Raman reviews every schema change.', 'who reviews schema changes'),
    user('The release is due on 14 March.', 'release date'),
    assistant('I set the retry ceiling to 7 attempts in RETRY_CEILING.', 'retry attempts'),
    assistant('The root cause was a stale lock in var/run/sync.pid.', 'cause of the stale lock'),
    assistant('We agreed to keep sessions in Valkey.', 'session storage'),
    assistant('The nightly export starts at 02:40 UTC.', 'when does the export start'),
  ],
  plain: [
    user('I want visitors to finish booking without making an account.', 'booking account'),
    user('Nothing may leave the building, so hosted services are out.', 'hosted services allowed'),
    user('The people using this are retired teachers with poor eyesight.', 'who is using this'),
    user('Answer in British spelling, please.', 'spelling'),
    user('My sister does the bookkeeping and she only has a tablet.', 'who does bookkeeping'),
    user('Refunds go back to the original card.', 'refund handling'),
    user('The shop is shut on public holidays.', 'shop holidays'),
    user('Speed matters less to me than being able to read the code.', 'speed or readable code'),
    assistant('So the plan is to migrate the members first and the payments afterwards.', 'migration order'),
    assistant('Your printer only accepts black and white labels.', 'printer labels'),
    assistant('From here on I will leave the legacy reports untouched.', 'legacy reports'),
    assistant('The duplicates came from volunteers scanning each parcel twice.', 'why duplicates'),
  ],
};

/** These were written before the tuning, and their misses were never looked at. Keep it so. */
export const HELD_OUT_STYLES = {
  casual: [
    user("oh and we can't touch the payroll tables, finance would kill me", 'payroll tables'),
    user('fwiw the demo got pushed to the 22nd', 'demo date'),
    user(
      "basically i'm after a little app that tells beekeepers when to inspect a hive",
      'app for beekeepers',
    ),
    user('no emojis in commit messages ok', 'commit message style'),
    user('the box in the cupboard is called marmot', 'name of the box'),
    user('Tomasz looks after the certificates these days.', 'who handles certificates'),
    user('half our drivers have no signal for most of the day', 'drivers signal'),
    user('ditch the carousel, a plain grid will do', 'carousel or grid'),
    assistant("Right, I'll treat blank prices as zero from now on.", 'blank prices'),
    assistant('Turns out the kiosk clock runs eleven minutes fast.', 'kiosk clock'),
    assistant('Your thumbnails end up in the bucket heron-media-eu.', 'thumbnail bucket'),
    assistant("Okay, we're dropping the wishlist until spring.", 'wishlist status'),
  ],
  formal: [
    user('Patient records are to be retained for seven years.', 'record retention period'),
    user('The intended outcome is that nurses spend less time on handover notes.', 'intended outcome'),
    user('Under no circumstances should a surname appear in a log.', 'surnames in logs'),
    user('The board has approved a budget of 48,000 euros.', 'budget'),
    user('All correspondence with the regulator passes through Ms Okonkwo.', 'regulator contact'),
    user('Accessibility takes precedence over visual polish.', 'accessibility priority'),
    user('The pilot will take place at the Trondheim clinic.', 'pilot location'),
    user('Third-party analytics are ruled out by the hospital charter.', 'analytics'),
    assistant('It is therefore settled that amounts are rounded towards the patient.', 'rounding amounts'),
    assistant('The audit trail is written to the table ward_audit_events.', 'audit trail table'),
    assistant(
      'One constraint follows from this: discharge letters must be signed by a doctor.',
      'who signs letters',
    ),
    assistant('The pharmacy feed arrives once a day, shortly before dawn.', 'pharmacy feed schedule'),
  ],
};
