/** One spelling for the words that the signals depend on, so that their rules need not list every variant. */

const VARIANTS: Record<string, string> = {
  'does not': 'doesnt dosent dosnt doesent doest doens doenst dosen',
  'do not': 'dont',
  'did not': 'didnt didint didn dint',
  'is not': 'isnt aint',
  'are not': 'arent',
  'was not': 'wasnt',
  'were not': 'werent',
  'has not': 'hasnt',
  'have not': 'havent',
  'will not': 'wont',
  'can not': 'cant cannot',
  'could not': 'couldnt',
  'would not': 'wouldnt',
  'should not': 'shouldnt',
  'it is': 'its',
  'that is': 'thats',
  'there is': 'theres',
  'everything is': 'everythings',
  'error is': "error's",
  'i am': 'im',
  'i have': 'ive',
  'we are': "we're",
  'they are': 'theyre',
  'you are': 'youre',
  'let us': 'lets',
  you: 'u',
  the: 'teh',
  please: 'pls plz',
  thanks: 'thx thnx thanx thks tnx ty tysm thankyou cheers',
  ok: 'okay okey k kk',
  though: 'tho',
  works: 'wokrs wroks worsk woks workss',
  worked: 'workd woked wokred wroked worke',
  working: 'workin workign woking wokring wroking workng',
  work: 'wokr wrok',
  fixed: 'fixd fxied fixxed',
  perfectly: 'perfecly prefectly perfetly',
  still: 'stil sitll stiil stilll sill styll',
  same: 'smae saem',
  again: 'agian agin',
  error: 'eror erorr errror erro errir',
};

const STANDARD = new Map(
  Object.entries(VARIANTS).flatMap(([standard, variants]) =>
    variants.split(' ').map((variant) => [variant, standard] as const),
  ),
);

/** Lower case, contractions written out, common slips mended; no emoji, emphasis or closing punctuation. */
export function plainSpelling(sentence: string): string {
  return sentence
    .toLowerCase()
    .replace(/[:;]-?[)d](?!\w)|[^\p{L}\p{N}',;:()\s—–-]/gu, ' ')
    .replace(/[—–]|--+/g, ' - ')
    .replace(/[\p{L}']+/gu, (word) => STANDARD.get(word) ?? STANDARD.get(word.replaceAll("'", '')) ?? word)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^- /, '');
}
