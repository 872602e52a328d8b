/** JSON as tools write it, and as people edit it. */
import { parse, type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { isList, isObject, type JsonObject, MAX_DEPTH, parsed, type TopValue } from '../json-values';
import { quoted, type RepairLog, Unreadable } from '../report';

const SAMPLE_RECORDS = 200;
/** A backslash, a whole pair of surrogates, or half of one. */
const ESCAPES = /\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)/gi;
const FENCE = /^```\w*\s*$/gm;

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: 'expected a name in double quotes',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma',
  CloseBraceExpected: 'expected }',
  CloseBracketExpected: 'expected ]',
  UnexpectedEndOfString: 'this string has no closing quote',
  InvalidEscapeCharacter: 'this string has a backslash that starts no escape',
  InvalidUnicode: 'this string has a backslash that starts no escape',
  InvalidCharacter: 'this string has a control character',
};

/** Undefined if it is not JSON. */
export function parseRecord(json: string, report: RepairLog): unknown {
  return parsed(withWholeCharacters(json, report));
}

/** The first records of a text that may end anywhere. One that is cut or damaged comes as far as it goes. */
export function sampleRecords(text: string): JsonObject[] {
  if (!/^\s*[[{]/.test(text)) return [];
  const [first = '', ...rest] = text.trimStart().split('\n', SAMPLE_RECORDS);
  const lines = rest.filter((line) => line.startsWith('{'));
  const values: unknown[] = [
    parsed(first) ?? parse(text),
    ...lines.map((line): unknown => parsed(line) ?? parse(line)),
  ];
  return values.flat(2).filter(isObject).slice(0, SAMPLE_RECORDS);
}

/**
 * One value or several, which may have comments, trailing commas and a code fence. A repeated name is refused,
 * since one of its values would be lost. `ready` has values that were parsed already, by their lines from 0.
 */
export function parseValues(json: string, report: RepairLog, ready?: Map<number, unknown>): TopValue[] {
  const values: TopValue[] = [];
  let rest = withWholeCharacters(json.replace(FENCE, ''), report);
  let start = { line: 0, column: 0 };
  while (rest !== '') {
    const { line: lines, column: columns } = start;
    const placeOf = (line: number, column: number): typeof start => ({
      line: lines + line,
      column: column + (line === 0 ? columns : 0),
    });
    const describe = (line: number, column: number): string =>
      `line ${placeOf(line, column).line + 1}, column ${placeOf(line, column).column + 1}`;
    const text = rest;
    const open: (JsonObject | unknown[])[] = [];
    let name = '';
    const add = (value: unknown, line: number, column: number): void => {
      const parent = open.at(-1);
      if (isList(parent)) parent.push(value);
      else if (parent) setMember(parent, name, value);
      else values.push({ value, place: () => describe(line, column) });
    };
    const begin = (value: JsonObject | unknown[], line: number, column: number): void => {
      add(value, line, column);
      if (open.push(value) <= MAX_DEPTH) return;
      throw new Unreadable(
        `The JSON is nested more than ${MAX_DEPTH} levels deep at ${describe(line, column)}.`,
      );
    };
    rest = '';
    visit(
      text,
      {
        onObjectBegin: (_offset, _length, line, column) => begin({}, line, column),
        onArrayBegin: (_offset, _length, line, column) => begin([], line, column),
        onObjectEnd: () => open.pop(),
        onArrayEnd: () => open.pop(),
        onObjectProperty(property, _offset, _length, line, column) {
          name = property;
          if (Object.hasOwn(open.at(-1) ?? {}, name))
            throw invalid(describe(line, column), `${quoted(name)} is in this object twice`);
        },
        onLiteralValue: (value: unknown, _offset, _length, line, column) =>
          add(ready?.get(lines + line) ?? value, line, column),
        onComment: (_offset, _length, line, column) => report.add('comment', describe(line, column)),
        onError(code, offset, length, line, column) {
          if (printParseErrorCode(code) !== 'EndOfFileExpected')
            throw problemOf(code, describe(line, column), text.slice(offset + length));
          [rest, start] = [text.slice(offset), placeOf(line, column)];
        },
      },
      { allowTrailingComma: true, allowEmptyContent: true },
    );
  }
  return values;
}

function withWholeCharacters(json: string, report: RepairLog): string {
  if (!/\\ud/i.test(json)) return json;
  return json.replace(ESCAPES, (escape, half?: string) => {
    if (half) report.add('surrogate', half);
    return half ? '\\ufffd' : escape;
  });
}

function problemOf(code: ParseErrorCode, place: string, rest: string): Unreadable {
  const name = printParseErrorCode(code);
  return rest.trim() === '' && name !== 'InvalidSymbol'
    ? new Unreadable(`The file is cut short: its JSON ends unfinished at ${place}.`)
    : invalid(place, CAUSES[name] ?? 'expected a value');
}

function invalid(place: string, cause: string): Unreadable {
  return new Unreadable(`The file is not valid JSON at ${place}: ${cause}.`);
}

function setMember(object: JsonObject, name: string, value: unknown): void {
  if (name !== '__proto__') object[name] = value;
  else Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
}
