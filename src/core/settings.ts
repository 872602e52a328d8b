/** Cairn's settings: their defaults, and the check that stands between the user's file and the rest. */
import * as v from 'valibot';
import { ANTHROPIC_ADDRESS, PROJECT, PROVIDERS, REGION } from './endpoint';

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];
import { normaliseAddress } from './server-address';

interface SettingRule<Value> {
  schema: v.GenericSchema<unknown, Value>;
  fallback: Value;
  expected: string;
}

function rule<Value>(
  schema: v.GenericSchema<unknown, Value>,
  fallback: NoInfer<Value>,
  expected: string,
): SettingRule<Value> {
  return { schema, fallback, expected };
}

function wholeNumber(fallback: number, least: number): SettingRule<number> {
  return rule(
    v.pipe(v.number(), v.safeInteger(), v.minValue(least)),
    fallback,
    `a whole number from ${least} up`,
  );
}

function choice<const Options extends string[]>(
  fallback: Options[number],
  options: Options,
): SettingRule<Options[number]> {
  return rule(v.picklist(options), fallback, `one of ${options.map((option) => `"${option}"`).join(', ')}`);
}

const on = v.optional(v.boolean(), true);
const signals = v.strictObject({ commit: on, tests: on, branch: on, confirmed: on, stuck: on, topic: on });
const address = v.pipe(
  v.string(),
  v.transform((text) => text.trim() || ANTHROPIC_ADDRESS),
  v.check((text) => normaliseAddress(text) !== undefined),
);

/** From the narrowest to the widest. */
const SCOPES = ['conversation', 'trail', 'workspace'] as const;

const RULES = {
  provider: choice('anthropic', [...PROVIDERS]),
  baseUrl: rule(address, ANTHROPIC_ADDRESS, 'an http or https address'),
  'cloud.region': rule(v.pipe(v.string(), v.regex(REGION)), '', 'a region such as "us-east-1"'),
  'cloud.project': rule(v.pipe(v.string(), v.regex(PROJECT)), '', "a Google Cloud project's ID"),
  'cloud.profile': rule(v.string(), '', "an AWS profile's name"),
  model: rule(v.pipe(v.string(), v.trim(), v.nonEmpty()), 'claude-sonnet-5-6', "a model's id"),
  effort: choice('default', ['default', ...EFFORTS]),
  maxOutputTokens: wholeNumber(32_000, 1),
  instructions: rule(v.string(), '', 'text'),
  cache: choice('1h', ['1h', '5m', 'off']),
  'context.maxTokens': wholeNumber(150_000, 2000),
  'context.trimTo': rule(
    v.pipe(v.number(), v.minValue(0.1), v.maxValue(0.95)),
    0.8,
    'a number from 0.1 to 0.95',
  ),
  'context.window': wholeNumber(0, 0),
  'context.policy': choice('importance', ['importance', 'recent']),
  'context.maxMessages': wholeNumber(0, 0),
  'context.editor': rule(v.boolean(), true, 'true or false'),
  'memory.scope': choice('trail', [...SCOPES]),
  'restart.exchanges': wholeNumber(10, 0),
  'restart.characters': wholeNumber(50_000, 0),
  'restart.idleHours': rule(v.pipe(v.number(), v.minValue(0)), 24, 'a number from 0 up'),
  'restart.signals': rule(
    v.pipe(
      v.unknown(),
      v.check((value) => !Array.isArray(value)),
      signals,
    ),
    v.parse(signals, {}),
    'an object with true or false for commit, tests, branch, confirmed, stuck or topic',
  ),
  'history.persist': rule(v.boolean(), true, 'true or false'),
  'history.keepDays': wholeNumber(0, 0),
  'history.folder': rule(v.pipe(v.string(), v.trim()), '', "a folder's path"),
  'import.follow': rule(v.boolean(), false, 'true or false'),
};

/** By their names after `cairn.`. */
export type Settings = { readonly [Name in keyof typeof RULES]: (typeof RULES)[Name]['fallback'] };

export interface CheckedSettings {
  settings: Settings;
  /** One sentence for each setting whose default had to be used. */
  problems: string[];
}

export function checkSettings(read: (name: keyof Settings) => unknown): CheckedSettings {
  const settings: Record<string, unknown> = {};
  const problems: string[] = [];
  for (const [name, { schema, fallback, expected }] of Object.entries<SettingRule<unknown>>(RULES)) {
    const value = read(name as keyof Settings);
    const result = value === undefined ? undefined : v.safeParse(schema, value);
    settings[name] = result?.success ? result.output : fallback;
    if (result?.success === false)
      problems.push(`cairn.${name} must be ${expected}, so its default is used.`);
  }
  const { baseUrl, provider } = settings as Settings;
  settings.baseUrl = normaliseAddress(baseUrl, provider);
  return { settings: settings as Settings, problems };
}

/** A workspace may narrow `memory.scope`, but not widen it. */
export function narrowerScope(usersOwn: unknown, inForce: unknown): unknown {
  const widthOf = (scope: unknown): number => SCOPES.findIndex((each) => each === scope);
  const most = widthOf(usersOwn) < 0 ? RULES['memory.scope'].fallback : usersOwn;
  return widthOf(inForce) > widthOf(most) ? usersOwn : inForce;
}

export const DEFAULT_SETTINGS: Settings = checkSettings(() => undefined).settings;
