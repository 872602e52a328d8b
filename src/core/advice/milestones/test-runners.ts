/** Which commands run tests, and one name for the different ways of typing the same run. */

const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** Programs that run the rest of the line, with their own options and, where it is sure, their values. */
const WRAPPER = new RegExp(
  '^(?:' +
    [
      'env|cross-env|time|nice|sudo|command|exec|winpty|xvfb-run|npx|pnpx|bunx|uvx|c8|nyc',
      String.raw`timeout(?: -\S+)* \d\S*`,
      String.raw`(?:dotenv|dotenvx|doppler|op)(?: \S+)*? --(?= )`,
      '(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|pipx|conda|coverage) run',
      '(?:npm|pnpm|yarn|bundle|composer|mise) (?:exec|dlx|x)',
      String.raw`docker(?:[ -]compose)? (?:exec|run)(?: -\S+)* [\w.:/]\S*`,
      String.raw`(?:python[\d.]*|py|php|bash|sh|zsh|pwsh)(?= (?!-c ))`,
    ].join('|') +
    String.raw`)(?: (?:--with|--extra|--group|--python|-n|-u) [^\s-]\S*| -\S*)* `,
);

const SCRIPT = String.raw`(?:tests?|e2e|spec)(?:[:_-]\S+)?|\S+[:_-]tests?`;
/** Scripts named after tests that do something else. */
const CHORE =
  /(?:^|[:_-])(?:watch|ui|open|debug|build|compile|lint|format|clean|setup|install|update|serve|deploy|gen|generate|seed)(?:$|[:_-])/;
const PACKAGE_SCRIPT = new RegExp(
  String.raw`^(npm|pnpm|yarn|bun|composer)((?: (?:-w|--workspace|--filter|-F|--prefix|-C|--dir|--cwd|workspace) [^\s-]\S*| -\S+)*) (?:run |run-script )?(t|${SCRIPT})(?= |$)`,
);
const BUILD_TARGET = new RegExp(
  String.raw`^(?:g?make|just|task|rake|ninja|mage|turbo(?: run)?|nx(?: run)?|lerna run|deno task|mise run)(?: -[Cfj] (?!clean |build |all )[^\s-]\S*| -\S+| clean| build| all)* (check|${SCRIPT})(?= |$)`,
);

const RUNNER = new RegExp(
  '^(?:' +
    [
      'pytest|py\\.test|unittest|nose2|nosetests|tox|nox|behave|rspec|cucumber(?:-js)?|phpunit|pest|paratest',
      'jest|vitest|mocha|ava|tap|jasmine|karma start|cypress run|ctest|gotestsum|ginkgo|bats|prove|busted',
      String.raw`invoke-pester|(?:run[_-]?)?tests?\.(?:sh|py|ps1)|run[_-]?tests`,
      '(?:go|dotnet|swift|dart|flutter|deno|mix|stack|cabal|lein|rails|artisan|manage\\.py|django-admin) test',
      '(?:bazel|bazelisk|meson|ng|playwright|forge|hardhat|hatch|gleam|dune|zig|zig build|react-scripts) test',
      String.raw`cargo(?: \+\S+)? (?:test|t|nextest run)|(?:node|tsx)(?: \S+)*? --test|(?:dune|rebar3) (?:runtest|eunit)`,
      String.raw`(?:mvnw?|gradlew?|sbt|xcodebuild)(?: \S+)*? (?:\S*:)?(?:test|verify|check|testOnly|(?!compile|assemble)\w+Test)`,
    ].join('|') +
    ')(?= |$)',
  'i',
);

/** With these the exit code says nothing about the tests. */
const NO_VERDICT =
  / (?:-h|--help|--version|--init|--watch(?:All)?(?:=true)?|--ui|--list(?:-?[tT]ests)?|-list|--co|--collect-only|--no-run|--dry-run|--showConfig|--clearCache|-DskipTests\S*|-Dmaven\.test\.skip\S*|-x test)(?= |$)|^vitest (?:watch|dev|list|init|bench)\b/;

/** Options that change how a run looks or when it stops, but not which tests it covers. */
const COSMETIC =
  /^(?:--|-[vqxs]+|--(?:verbose|quiet|silent|bail|exitfirst|fail-fast|no-fail-fast|nocapture|runInBand|coverage|(?:no-)?colou?rs?|tb|reporter|maxfail|durations|watch|watchAll)=\S*|--(?:verbose|quiet|silent|bail|exitfirst|(?:no-)?fail-fast|nocapture|runInBand|coverage|(?:no-)?colou?rs?))$/;
const SECRET_NAME = /^-*[\w.:-]*(?:key|token|secret|pass(?:word|wd)?|pwd|credentials?|auth)$/i;

/** The command's name if it runs tests. It holds nothing that was set in the environment. */
export function nameOfTests(words: readonly string[]): string | undefined {
  const command = unwrap(words);
  if (NO_VERDICT.test(command)) return undefined;

  const [typed, manager, options, script] = PACKAGE_SCRIPT.exec(command) ?? [];
  if (typed && script) {
    if (CHORE.test(script)) return undefined;
    const run = script === 't' || script === 'test' ? 'test' : `run ${script}`;
    return tidy(`${manager}${options} ${run}${command.slice(typed.length)}`);
  }
  const target = BUILD_TARGET.exec(command)?.[1];
  if (target) return CHORE.test(target) ? undefined : tidy(command);
  const direct = command.replace(/^(?:pnpm|yarn|bun) /, '');
  return RUNNER.test(direct) ? tidy(direct) : undefined;
}

/** The command without assignments and wrappers before it, and without its program's folder. */
function unwrap(words: readonly string[]): string {
  // A space inside a word must not end it, or half of a quoted secret would count as the next word.
  let rest = words.map((word) => word.replace(/\s/g, '\0'));
  for (;;) {
    const start = rest.findIndex((word) => !ASSIGNMENT.test(word));
    if (start < 0) return '';
    const [path = '', ...args] = rest.slice(start);
    const program = path.split(/[\\/]/).at(-1) ?? '';
    const command = [program.replace(/\.(?:exe|cmd|bat)$/i, ''), ...args].join(' ');
    const wrapper = WRAPPER.exec(command)?.[0];
    if (!wrapper) return command;
    rest = command.slice(wrapper.length).split(' ');
  }
}

function tidy(command: string): string {
  const words = command.split(' ');
  return words
    .map((word, index) => withoutSecret(word, words[index - 1] ?? ''))
    .filter((word) => !COSMETIC.test(word))
    .join(' ')
    .replaceAll('\0', ' ');
}

function withoutSecret(word: string, previous: string): string {
  if (previous.startsWith('--') && SECRET_NAME.test(previous)) return '…';
  const parts = word.split('=');
  const secretAt = parts.slice(0, -1).findIndex((name) => SECRET_NAME.test(name));
  if (secretAt >= 0) return [...parts.slice(0, secretAt + 1), '…'].join('=');
  return word.replace(/:\/\/[^/]*@/, '://');
}
