/** Telling a password that is one plain word from the words that code and prose put in the same place. */

const PLAIN_WORD = /^[A-Za-z][a-z]{5,}$/;

/** Participles, adverbs and adjectives say something about a password. */
const DESCRIBES = /(?:ed|ing|ly|[ai]ble|ive|less|ous|ent|ory|ary|tion|ical)$/;

const ORDINARY_WORDS = new Set(
  [
    // What a password is said to be.
    'wrong right blank valid invalid correct incorrect unknown unique strong secure insecure unsafe simple complex random',
    'longer shorter better weaker stronger always already normal common public private global hidden broken',
    'written chosen stolen forgotten rotten useful plaintext cleartext default optional something nothing',
    'another itself inside somewhere elsewhere without within called either neither rather therefore though',
    // What code names in its place.
    'answer buffer digest object number symbol string boolean binary integer varchar unicode double result',
    'source target prompt option options config params crypto bcrypt scrypt argument attribute callback',
    'confirm change forgot update submit repeat create remove delete toggle verify example sample',
    // The label in other languages.
    'passwort kennwort wachtwoord passord salasana adgangskode kodeord parola parole parool lozinka',
    'contrasena contrasenya contrasinal pasahitza wagwoord nenosiri cyfrinair',
  ].flatMap((line) => line.split(' ')),
);

export function isOrdinaryWord(value: string): boolean {
  const word = value.toLowerCase();
  return ORDINARY_WORDS.has(word) || DESCRIBES.test(word);
}

export function mayBeWordPassword(value: string): boolean {
  return PLAIN_WORD.test(value) && !isOrdinaryWord(value);
}
