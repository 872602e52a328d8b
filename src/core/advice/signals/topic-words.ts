/** The words that say what a complaint is about, as opposed to those that any complaint has. */
import { QUOTED, type Sentence } from './prose';

const STEM_LENGTH = 5;

const COMMON = new Set(
  `${QUOTED} the and but for with without from into about after before when while then than that this these those
  there here what why how which where who you your our they them their its not nope nothing none never any anything
  all both some something same still again now yet also just even only very really exactly either though too more
  are was were been being has have had having does did doing can could will would should let please thanks sorry
  hmm ugh yeah yes well unfortunately actually like because however one way time times last first out off back
  get gets got getting see sees seeing seem seems look looks looking try tried trying make makes made keep keeps
  give gives giving say says saying show shows showing happen happens happened happening occur occurs occurring
  work works worked working fail fails failed failing failure broken broke wrong incorrect correct correctly right
  properly expected error errors issue issues problem problems bug thing things fix fixed fixes help luck dice
  change changes changed code run runs running ran following message result persists present facing applied suggestion`.split(
    /\s+/,
  ),
);

/** Cut to their stems, so that "upload" meets "uploading". */
export function topicWords(sentences: readonly Sentence[]): Set<string> {
  const words = sentences.flatMap(({ text }) => text.match(/\p{L}{3,}|\d+/gu) ?? []);
  return new Set(
    words
      .filter((word) => !COMMON.has(word))
      .map((word) => word.replace(/(?:ing|ed|e?s|e)$/, '').slice(0, STEM_LENGTH)),
  );
}
