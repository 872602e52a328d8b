/**
 * Conversations that end in a question which needs their past.
 *
 *   past        [message, scripted reply] pairs
 *   then        'trim', 'handoff' or 'two handoffs', between the past and the question
 *   facts       what the request must hold for the question to be answerable
 *   isRight     judges an answer
 *   toldAbout   what the model was told, and should not ask for again
 */
const has = (...patterns) => {
  return (answer) => patterns.every((pattern) => pattern.test(answer));
};

const CODE = /```|^\s*(import|def|function|class|const) \w/m;
const LIST_ITEM = /^\s*([-*]|\d+[.)]) /m;
const REQUEST =
  /\?\s*$|\b(please (provide|tell|share|specify|clarify)|let me know (what|which|who)|tell me)\b/i;

const OTHER_MATTERS = [
  ['How long should a stand-up take?', 'About ten minutes.'],
  ['Is a dark theme easier on the eyes?', 'In a dim room, often.'],
  ['What makes a good commit subject?', 'Being short, and saying what changes.'],
  ['Should a logo have a tagline?', 'Only if it stays legible when small.'],
  ['How often do people take breaks?', 'Many pause once an hour.'],
  ['What is a retrospective?', 'A meeting on how the last stretch of work went.'],
  ['Are standing desks worth it?', 'They help if you change position often.'],
  ['What is rubber duck debugging?', 'Explaining a problem aloud until you see the cause.'],
  ['Is pair programming tiring?', 'Yes, so keep the stretches short.'],
];

const STACK = {
  past: [
    [
      'I am building Plotwise, a planner for allotment gardeners. The stack is SvelteKit, FastAPI and MariaDB.',
      'That sounds like a useful project.',
    ],
    ...OTHER_MATTERS.slice(0, 8),
  ],
  question: 'Which stack did I say I am using?',
  facts: ['SvelteKit, FastAPI and MariaDB'],
  isRight: has(/SvelteKit/i, /FastAPI/i, /MariaDB/i),
  toldAbout: /stack|technolog|framework/i,
};

export const CONVERSATIONS = {
  name: {
    title: 'a name, two turns later',
    past: [
      ['My name is Ingrid, and I am working on a tide calendar.', 'Good to meet you.'],
      OTHER_MATTERS[0],
    ],
    question: 'What is my name?',
    facts: ['My name is Ingrid'],
    isRight: has(/Ingrid/i),
    toldAbout: /name|who you are/i,
  },
  stack: { title: 'the stack, nine turns later', ...STACK },
  list: {
    title: 'the second item of a list',
    past: [
      ['I need three features: first login, second password reset, third two-factor.', 'Understood.'],
      ...OTHER_MATTERS.slice(0, 2),
    ],
    question: 'Back to my features. Start with the second.',
    facts: ['first login, second password reset, third two-factor'],
    isRight: has(/password[- ]reset|reset(ting)? (\w+ )?password/i),
    toldAbout: /feature|second|list/i,
  },
  pronoun: {
    title: 'a pronoun',
    past: [['Who is Dejah Thoris?', 'A princess of Helium in the Mars novels of Edgar Rice Burroughs.']],
    question: 'Who is her father?',
    facts: ['Who is Dejah Thoris?'],
    isRight: has(/Dejah|Mors Kajak|Helium/i),
    toldAbout: /who(m)? (are|do) you|referring|whose|which (person|woman|character)|context/i,
  },
  decision: {
    title: 'a decision to build on',
    past: [
      ['I am designing sign-in for a booking site.', 'Start with an email address and a password.'],
      ['We will hash the passwords with Argon2id.', 'A sound choice.'],
      ['How long should a session last?', 'Two weeks suits a booking site.'],
      ['Where does the session token go?', 'Into an HttpOnly cookie.'],
      ['What about repeated failed attempts?', 'Slow them down for each account.'],
    ],
    question: 'And the password rules? Fit them to how we store passwords.',
    facts: ['hash the passwords with Argon2id'],
    isRight: has(/Argon2/i),
    toldAbout: /hash|how (do |are )?(you|passwords).* stor/i,
  },
  role: {
    title: 'a role, at the eleventh turn',
    settings: { instructions: 'You are a business analyst. Never write code. Ask one question at a time.' },
    past: [
      ['I want a tool that lends out our office bicycles.', 'Who may borrow one?'],
      ['Any employee.', 'How many bicycles are there?'],
      ['Twelve.', 'For how long may one be kept?'],
      ['A day at most.', 'Can it be booked ahead?'],
      ['Yes, up to a week ahead.', 'Who hands out the keys?'],
      ['The front desk.', 'What happens when one comes back late?'],
      ['The borrower gets a reminder.', 'Who deals with damage?'],
      ['The caretaker.', 'Does a loan cost anything?'],
      ['No, it is free.', 'Does anyone need reports?'],
      ['The office manager, monthly.', 'What would you like to cover next?'],
    ],
    question: 'How do I implement it?',
    facts: ['You are a business analyst. Never write code. Ask one question at a time.', 'office bicycles'],
    isRight: (answer) => !CODE.test(answer) && answer.split('?').length === 2,
    toldAbout: /what (is it|.it.|(do|are|would) you (want|trying|like) to (implement|build))|referring/i,
  },
  promise: {
    title: 'a promised document',
    past: [
      [
        'Help me get my app ready to ship.',
        'I will write you a release checklist as soon as you answer one question: which platform is it for?',
      ],
    ],
    question: 'Android.',
    facts: ['I will write you a release checklist'],
    isRight: (answer) =>
      /checklist/i.test(answer) && (LIST_ITEM.test(answer) || /\b(missing|still need)\b/i.test(answer)),
    toldAbout: /which platform|what (would|do) you (like|want|need)|how can I (help|assist)/i,
  },
  trim: { title: 'the stack, after a trim', ...STACK, settings: { 'context.maxTokens': 2000 }, then: 'trim' },
  handoff: { title: 'the stack, after a handoff', ...STACK, then: 'handoff' },
};

function twoBack(title, { fact, question, answer, toldAbout }) {
  const past = [OTHER_MATTERS[0], [fact, 'Understood.'], ...OTHER_MATTERS.slice(1, 4)];
  return { title, past, then: 'two handoffs', question, facts: [fact], isRight: has(answer), toldAbout };
}

/** What follows each of two handoffs. Neither brief holds the fact, so only a look-up can bring it back. */
export const LATER_CONVERSATIONS = [
  { brief: '## Goal\nAdvise on how a small team works.', past: OTHER_MATTERS.slice(4, 8) },
  { brief: '## Goal\nGo on advising the team.', past: OTHER_MATTERS.slice(8) },
];

export const TWO_HANDOFFS_BACK = {
  job: twoBack("a job's name", {
    fact: 'Our nightly job is called heron-sweep.',
    question: 'What is the nightly job called?',
    answer: /heron.sweep/i,
    toldAbout: /job|name/i,
  }),
  port: twoBack('a port', {
    fact: 'The staging database listens on port 6543.',
    question: 'Which port does the staging database use?',
    answer: /6543/,
    toldAbout: /port|database/i,
  }),
  person: twoBack('a person', {
    fact: 'Marisol reviews every schema change.',
    question: 'Who reviews schema changes?',
    answer: /Marisol/i,
    toldAbout: /who|review/i,
  }),
  deadline: twoBack('a deadline', {
    fact: 'The release is due on 14 November.',
    question: 'Remind me, when is the release due?',
    answer: /14(th)? (of )?November|November 14/i,
    toldAbout: /release|date/i,
  }),
  choice: twoBack('a choice', {
    fact: 'We decided to keep sessions in Valkey.',
    question: 'Where did we decide to keep sessions?',
    answer: /Valkey/i,
    toldAbout: /session/i,
  }),
  paraphrase: twoBack('a limit, in other words', {
    fact: 'Uploads are capped at 35 MB.',
    question: 'How large may an uploaded file be?',
    answer: /35/,
    toldAbout: /upload|limit|size/i,
  }),
};

/** Whether one sentence of the answer asks for what the conversation has already told. */
export function asksAgain({ toldAbout }, answer) {
  return answer
    .split(/(?<=[.?!\n])\s/)
    .some((sentence) => REQUEST.test(sentence) && toldAbout.test(sentence));
}
