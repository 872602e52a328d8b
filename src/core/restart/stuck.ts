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

const STRONGEST_FIRST: Complaint[] = ['different', 'same', 'persists', 'no-help', 'fails', 'symptom'];
const THIRD_TIME = phrases('(?:third|fourth|fifth|3rd|[4-9]th) time|(?:three|four|five|[3-9]) times now');

export function reportOf(text: string): Report {
  const message = readMessage(text);
  const { sentences } = message;
  const spoken = sentences.filter(
    (_, index) => index < EDGE_SENTENCES || index >= sentences.length - EDGE_SENTENCES,
  );
  const complaints = spoken.map(complaintIn);
  const complaint = STRONGEST_FIRST.find((kind) => complaints.includes(kind));
  return {
    confirms: confirmsSuccess(message),
    complaint,
    errors: errorSignatures(message.lines),
    subject: topicWords(
      spoken.filter((_, index) => complaint && complaints[index] === complaint).flatMap(complainingPart),
    ),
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

/** Whether the last of these reports, oldest first, is the third or a later one of its failure. */
export function isStuck(reports: readonly Report[]): boolean {
  /** The one most lately reported comes last. */
  let failures: Failure[] = [];
  let pause = 0;
  let count = 0;
  let previous: Report | undefined;
  for (const report of reports.slice(-STUCK_WINDOW)) {
    if (report.confirms) failures = [];
    const earlier = sameFailure(report, failures, pause);
    // A mere symptom may be a question about the failure at hand, and must not take its place.
    const isAside = report.complaint === 'symptom' && report.errors.size === 0 && !earlier;
    if ((report.complaint || report.errors.size > 0) && !(isAside && failures.length > 0 && pause === 0)) {
      const failure = withReport(earlier, report, previous);
      failures = [...failures.filter((each) => each !== earlier), failure];
      count = failure.count;
      pause = 0;
    } else {
      count = 0;
      pause++;
    }
    previous = report;
  }
  return count >= STUCK_AT;
}

function sameFailure(report: Report, failures: Failure[], pause: number): Failure | undefined {
  const { complaint, errors, subject } = report;
  const byErrors = failures.findLast((failure) => areSameErrors(failure.errors, errors));
  if (byErrors) return byErrors;

  const latest = failures.at(-1);
  if (!latest || pause > LONGEST_PAUSE) return undefined;
  // Another error is progress, even when it is announced with "still".
  if (errors.size > 0 && latest.errors.size > 0) return undefined;
  switch (complaint) {
    case 'same':
      return latest;
    case 'persists':
      return subject.size === 0 || shared(report.topic, latest.topic) > 0 ? latest : undefined;
    case 'no-help':
      return pause === 0 && errors.size === 0 ? latest : undefined;
    case 'fails':
      return (pause === 0 && report.topic.size === 0 && errors.size === 0) || isRestated(report, latest)
        ? latest
        : undefined;
    case 'symptom':
      return isRestated(report, latest) ? latest : undefined;
    case 'different':
    case undefined:
      return undefined;
  }
}

function isRestated({ subject }: Report, failure: Failure): boolean {
  return subject.size >= 2 && shared(subject, failure.topic) >= RESTATED_SHARE * subject.size;
}

function withReport(earlier: Failure | undefined, report: Report, previous: Report | undefined): Failure {
  const { complaint, errors, topic } = report;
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
  return { count: Math.max(impliesEarlier ? 2 : 1, least), errors, topic };
}

function shared(words: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return [...words].filter((word) => others.has(word)).length;
}
