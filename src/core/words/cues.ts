/** English words and short phrases that tell what kind of thing a sentence says. Each kind is one bit. */
import { splitPassages } from './passages';
import { plainForm } from './terms';
import { wordsOf } from './vocabulary';

export const Cue = {
  /** Binds what follows: "never", "must". */
  rule: 1 << 0,
  /** Often part of a rule, and often not: "should", "only". */
  limit: 1 << 1,
  goal: 1 << 2,
  /** Asks for a piece of work. */
  wish: 1 << 3,
  decision: 1 << 4,
  correction: 1 << 5,
  /** Asks the reader to remember. */
  emphasis: 1 << 6,
  /** Speaks of the writer's own people and things. */
  own: 1 << 7,
  /** Says how things stand: "is", "runs on". */
  state: 1 << 8,
  /** A kind of fact that a project depends on: "deadline", "audience". */
  fact: 1 << 9,
  finding: 1 << 10,
  /** A number or a time in words. */
  quantity: 1 << 11,
  hedge: 1 << 12,
  smallTalk: 1 << 13,
  /** Tells what the writer is about to do, or of the moment only. */
  passing: 1 << 14,
  /** Says that something is wrong. */
  trouble: 1 << 15,
  /** Leans on the sentence before it, and means little alone. */
  dependent: 1 << 16,
  /** Has a rule's word in a sense that binds nobody: "I never knew", "no idea". */
  falseRule: 1 << 17,
} as const;

/** Phrases of one or two words. `^` stands for the start of the sentence. */
const PHRASES: Record<keyof typeof Cue, string> = {
  rule: `must, mustn't, never, always, shall, forbidden, prohibited, banned, mandatory, required, requirement,
    requirements, constraint, constraints, rule, rules, policy, convention, non-negotiable, off-limits,
    off limits, not allowed, isn't allowed, aren't allowed, not permitted, unacceptable, not acceptable,
    no circumstances, no account, all times, all costs, no exceptions, from now, going forward, here on, in future, henceforth, ^ leave, has to, have to,
    needs to, ^ don't, ^ do, ^ no, ^ avoid, ^ keep, ^ only, ^ stick, ^ stop, ^ use, ^ nothing, ^ every,
    ^ whenever, please don't, please do, please avoid, please keep, please use, make sure, be sure, prefer,
    prefers, preference, i'd rather, would rather, insist, insists, don't want, not want, can't use, cannot use,
    may not, at most, no more, i hate, i dislike, allergic, stay away, steer clear`,
  limit: `should, shouldn't, only, cannot, can't, don't, not, no, without, avoid, every, all, any, each, nothing,
    nobody, none, keep, stay, stays, remain, ensure, at least, under, within, unless, except, limit, maximum,
    minimum, exceed, won't, ever, allowed, whenever, anything, everything`,
  goal: `goal, goals, aim, aiming, objective, purpose, mission, priority, trying to, the point, whole point,
    idea is, plan is, i'm building, we're building, am building, are building, i'm making, we're making,
    i'm writing, we're writing, i'm creating, working on, success means, end result, ultimately, we want,
    care about, hoping to, intend, set out, meant to`,
  wish: `i want, i need, we need, i'd like, we'd like, would like, help me, ^ build, ^ write, ^ create,
    ^ implement, ^ add, ^ make, ^ fix, ^ please, so that`,
  decision: `decided, decide on, decision, agreed, settled, settle on, chose, chosen, picked, opted, go with,
    going with, went with, stick with, sticking with, staying with, let's use, let's keep, let's call,
    we'll use, will use, i'll use, we'll keep, we use, we're using, are using, i'm using, i use, ruled out,
    switched to, switching to, signed off, approved, recommend, i suggest, we'll, we will, conclusion,
    the plan, will be, i will, let us, committed to, i named, i set, i've set`,
  correction: `actually, correction, instead, no longer, anymore, scratch that, i meant, misspoke, my mistake,
    was wrong, changed to, has changed, moved to, has moved, is now, are now, renamed, rather than,
    second thought, change of, ^ update, ^ forget, ^ ignore, my mind, go back, back to, switch to, switched to,
    now sorry, now on`,
  emphasis: `remember, in mind, important, crucial, critical, essential, vital, note that, ^ note, fyi,
    the record, for reference, for context, heads up, heads-up, don't forget, be aware, you know, btw,
    the way, reminder, matters, warning, caveat, beware`,
  own: `my, our, ours, we, we're, we've, us, i'm, i am, i have, i work, i live`,
  state: `is, are, was, were, has, have, uses, use, runs, run, lives, live, works, owns, belongs, holds, takes,
    costs, expires, happens, stores, stored, hosted, kept, located, based, supports, means, goes, comes,
    handles, depends, starts, ends, opens, closes, will`,
  fact: `called, named, name, codename, deadline, due, budget, audience, customers, customer, client, clients,
    team, company, manager, boss, owner, lead, contact, stack, launch, launches, ships, production, staging,
    password, timezone, licence, license, contract, vendor, supplier, office, responsible, in charge, birthday,
    address, aimed at, written in, built with, built on, runs on`,
  finding: `root cause, cause is, cause was, caused by, culprit, turns out, turned out, the reason, problem is,
    problem was, issue is, issue was, bug is, bug was, fix is, fix was, i found, answer is, comes from, came from, due to,
    confirmed, discovered, because`,
  quantity: `two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, fifteen, twenty, thirty,
    forty, fifty, sixty, seventy, eighty, ninety, hundred, thousand, million, dozen, half, percent, twice,
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, mondays, tuesdays, wednesdays, thursdays,
    fridays, saturdays, sundays, weekend, weekends, noon, midnight, daily, weekly, monthly, nightly`,
  hedge: `maybe, perhaps, might, could, probably, possibly, usually, often, sometimes, typically, generally,
    tends, tend, in general, for example, for instance, seems, wonder, wondering, curious, not sure, i guess,
    some people, many, ^ if, you can, it depends, consider, commonly, common`,
  smallTalk: `thanks, thank, hello, hi, hey, cheers, sorry, apologize, apologies, great, perfect, awesome,
    excellent, nice, cool, glad, happy to, welcome, hope, feel free, me know, sounds good, makes sense,
    no problem, no worries, never mind, good question, absolutely, you're right, lol, haha, interesting, no idea`,
  passing: `let me, i'll now, now i'll, now let, now i, i see, let's see, let's check, i'll check, i'll help,
    here's, here is, here are, today, right now, this morning, yesterday, i just`,
  trouble: `error, errors, fails, failed, failing, broken, crash, crashes, wrong, bug, still, doesn't, isn't,
    not working, didn't, exception, missing`,
  dependent: `^ it, ^ it's, ^ this, ^ that, ^ that's, ^ these, ^ those, ^ they, ^ which, ^ then, ^ both, ^ here`,
  falseRule: `i never, i've never, i've always, have never, has never, had never, was never, is never, it never,
    is always, it's always, it always, was always, never mind, no idea, no problem, no worries, no luck,
    don't know, don't worry, do you, do we, do i, keep going`,
};

/** The words of a message that only greets, thanks, agrees or asks to go on. */
export const PLEASANTRIES: ReadonlySet<string> = new Set(
  `hi hello hey morning afternoon evening claude thanks thank thx cheers lot ok okay yes yeah yep sure right fine
  good great perfect awesome excellent nice cool sounds sense got go ahead continue proceed help question quick
  today bye`.split(/\s+/),
);

/** What a word signals alone, and together with the word after it. */
export interface WordCues {
  alone: number;
  readonly before: Map<WordCues, number>;
}

export const SENTENCE_START = '^';

export const CUES_BY_WORD: ReadonlyMap<string, WordCues> = indexPhrases();

function indexPhrases(): Map<string, WordCues> {
  const index = new Map<string, WordCues>();
  const entryOf = (word: string): WordCues => {
    const cues = index.get(word) ?? { alone: 0, before: new Map<WordCues, number>() };
    index.set(word, cues);
    return cues;
  };
  for (const [kind, phrases] of Object.entries(PHRASES)) {
    const bit = Cue[kind as keyof typeof Cue];
    for (const phrase of phrases.split(/,\s+/)) {
      const [first, second] = phrase.split(' ').map(entryOf);
      if (first && second) first.before.set(second, (first.before.get(second) ?? 0) | bit);
      else if (first) first.alone |= bit;
    }
  }
  return index;
}

/** Whether some sentence of the text has a cue of one of these kinds. */
export function hasCue(text: string, kinds: number): boolean {
  return splitPassages(text).some(({ start, end }) => {
    const cues = [SENTENCE_START, ...wordsOf(text.slice(start, end)).map(plainForm)].map((word) =>
      CUES_BY_WORD.get(word),
    );
    return cues.some((own, at) => {
      const next = cues[at + 1];
      return own && (own.alone | ((next && own.before.get(next)) ?? 0)) & kinds;
    });
  });
}
