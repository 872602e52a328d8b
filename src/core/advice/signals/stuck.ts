/** Whether the same failure is being reported a third time. */
import { type Complaint, complaintIn } from './complaint';
import { confirmsSuccess } from './confirmed';
import { areSameErrors, errorSignatures } from './error-signature';
import { phrases } from './patterns';
import { clausesOf, readMessage, type Sentence } from './prose';
import { topicWords } from './topic-words';

/** What a message says about the state of the work. */
export interface Report {
  confirms: boolean;
  complaint?: Complaint;
  errors: ReadonlySet<string>;
  /** What the complaint is about. Empty for a bare "still broken". */
  subject: ReadonlySet<string>;
  /** It says what is still wrong ("the footer is still blank"), so it need not be the latest failure. */
  namesCulprit: boolean;
  /** "Now it crashes": the failure has changed. */
  saysNow: boolean;
  /** What the whole message is about. */
  topic: ReadonlySet<string>;
  /** The user has counted, and says that this is at least the third time. */
  saysThirdTime: boolean;
}

/** The reports of one failure so far. */
interface Failure {
  count: number;
  errors: ReadonlySet<string>;
  topic: ReadonlySet<string>;
}

/** How many messages are looked at. */
export const STUCK_WINDOW = 12;
const STUCK_AT = 3;
/** After this many messages about something else, "still broken" no longer means the earlier failure. */
const LONGEST_PAUSE = 3;
/** Past this many sentences a message is a document, and its middle is not about the last answer. */
const EDGE_SENTENCES = 4;

/** A complaint with this share of its words in the earlier reports says the same again. */
const RESTATED_SHARE = 0.8;
const FEW_WORDS = 3;

const STRONGEST_FIRST: Complaint[] = ['different', 'same', 'persists', 'no-help', 'fails', 'symptom'];
const NOW = phrases('(?<!right )now');
const THIRD_TIME = phrases('(?:third|fourth|fifth|3rd|[4-9]th) time|(?:three|four|five|[3-9]) times now');

export function reportOf(text: string): Report {
  const message = readMessage(text);
  const { sentences } = message;
  const spoken = sentences.filter(
    (_, index) => index < EDGE_SENTENCES || index >= sentences.length - EDGE_SENTENCES,
  );
  const complaints = spoken.map(complaintIn);
  const complaint = STRONGEST_FIRST.find((kind) => complaints.includes(kind));
  const complaining = spoken
    .filter((_, index) => complaint && complaints[index] === complaint)
    .flatMap(complainingPart);
  return {
    confirms: confirmsSuccess(message),
    complaint,
    errors: errorSignatures(message.lines),
    subject: topicWords(complaining),
    namesCulprit: complaining.every((clause) => topicWords([beforeStill(clause)]).size > 0),
    saysNow: complaining.some(({ text }) => NOW.test(text)),
    topic: topicWords(spoken),
    saysThirdTime: spoken.some((sentence) => THIRD_TIME.test(sentence.text)),
  };
}

/** In "I cleared the cache and still nothing", the cache is not what is wrong. */
function complainingPart(sentence: Sentence): Sentence[] {
  const clauses = clausesOf(sentence).map((text) => ({ ...sentence, text }));
  const complaining = clauses.filter(complaintIn);
  return complaining.length > 0 ? complaining : clauses;
}

function beforeStill(clause: Sentence): Sentence {
  return { ...clause, text: clause.text.replace(/\bstill\b.*/, '') };
}

/** Whether the last of these reports, oldest first, is the third or a later one of its failure. */
export function isStuck(reports: readonly Report[]): boolean {
  /** The one most lately reported comes last. */
  let failures: Failure[] = [];
  let pause = 0;
  let stuck = false;
  let previous: Report | undefined;
  for (const report of reports.slice(-STUCK_WINDOW)) {
    if (report.confirms) failures = [];
    const repeated = repeatedFailure(report, failures, pause);
    const earlier = repeated ?? relatedFailure(report, failures, pause);
    // A mere symptom may be a question about the failure at hand, and must not take its place.
    const isAside = report.complaint === 'symptom' && !earlier && failures.length > 0 && pause === 0;
    if (report.errors.size > 0 || (report.complaint && !isAside)) {
      const failure = withReport(earlier, report, previous);
      failures = [...failures.filter((each) => each !== earlier), failure];
      stuck = failure.count >= STUCK_AT && earlier === repeated;
      pause = 0;
    } else {
      stuck = false;
      pause++;
    }
    previous = report;
  }
  return stuck;
}

/** The failure that this report is sure to repeat. */
function repeatedFailure(report: Report, failures: Failure[], pause: number): Failure | undefined {
  const { complaint, errors } = report;
  const byErrors = failures.findLast((failure) => areSameErrors(failure.errors, errors));
  if (byErrors) return byErrors;

  const latest = pause <= LONGEST_PAUSE ? failures.at(-1) : undefined;
  if (complaint === 'same') return latest;
  // Another error is progress, even when it is announced with "still".
  if (errors.size > 0 && failures.at(-1)?.errors.size) return undefined;
  switch (complaint) {
    case 'persists': {
      const named = failures.findLast((failure) => isAbout(report, failure));
      if (report.namesCulprit) return named;
      return pause === 0 ? latest : (named ?? latest);
    }
    case 'no-help':
      return pause === 0 ? latest : undefined;
    case 'fails':
    case 'symptom': {
      const isBare = complaint === 'fails' && pause === 0 && report.topic.size === 0 && errors.size === 0;
      return latest && (isBare || isRestated(report, latest)) ? latest : undefined;
    }
    case 'different':
    case undefined:
      return undefined;
  }
}

/**
 * The failure that this report may be describing in other words. It could be a new fault in the same
 * feature, so the report is counted but is never the one that raises the signal.
 */
function relatedFailure(report: Report, failures: Failure[], pause: number): Failure | undefined {
  const { complaint, errors } = report;
  const latest = failures.at(-1);
  if (!latest || pause > 1 || complaint === 'different' || report.saysNow) return undefined;
  // The error that goes with a failure is often pasted a message later.
  if (errors.size > 0) return latest.errors.size === 0 ? latest : undefined;
  return complaint && isAbout(report, latest) ? latest : undefined;
}

/** One word in common may be chance, unless the complaint has few others. */
function isAbout({ subject }: Report, failure: Failure): boolean {
  return shared(subject, failure.topic) >= (subject.size > FEW_WORDS ? 2 : 1);
}

function isRestated({ subject }: Report, failure: Failure): boolean {
  return subject.size >= 2 && shared(subject, failure.topic) >= RESTATED_SHARE * subject.size;
}

function withReport(earlier: Failure | undefined, report: Report, previous: Report | undefined): Failure {
  const { complaint, errors, subject, topic } = report;
  const isRepeat = complaint === 'same' || complaint === 'persists';
  const least = isRepeat && report.saysThirdTime ? STUCK_AT : 1;
  if (earlier) {
    return {
      count: Math.max(earlier.count + 1, least),
      errors: errors.size > 0 ? errors : earlier.errors,
      topic: new Set([...earlier.topic, ...topic]),
    };
  }
  // "Still" implies an earlier report, even one in words that no rule knows, unless the error has changed.
  const impliesEarlier =
    isRepeat && previous !== undefined && (errors.size === 0 || previous.errors.size === 0);
  if (!impliesEarlier) return { count: least, errors, topic };
  return { count: Math.max(2, least), errors, topic: subject.size > 0 ? topic : previous.topic };
}

function shared(words: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return [...words].filter((word) => others.has(word)).length;
}
