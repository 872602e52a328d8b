import assert from 'node:assert/strict';
import esbuild from 'esbuild';
import { ROOT } from '../../../scripts/lib/paths.mjs';

let mermaidToSvg;

/** The tests' loader turns imports into `require`, which the library does not allow, so it is bundled. */
async function loadBundled() {
  const { outputFiles } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ['src/webview/markdown/drawing/mermaid.ts'],
    bundle: true,
    format: 'cjs',
    write: false,
  });
  const module = {};
  new Function('module', outputFiles[0].text)(module);
  ({ mermaidToSvg } = module.exports);
}

/** The arrows of a flowchart, by the labels of their ends. */
function arrowsIn(source) {
  const svg = mermaidToSvg(source);
  const nodes = [...svg.matchAll(/class="(?:node|subgraph)" data-id="(\w+)" data-label="([^"]*)"/g)];
  const labels = Object.fromEntries(nodes.map(([, id, label]) => [id, label]));
  const arrows = svg.matchAll(
    /class="edge" data-from="(\w+)" data-to="(\w+)"(?:[^>]*data-label="([^"]*)")?/g,
  );
  return Array.from(arrows, ([, from, to, label = '']) => `${labels[from]} ${label}> ${labels[to]}`).sort();
}

describe('Mermaid as SVG', function () {
  this.timeout(30_000);
  before(loadBundled);

  const FLOWCHARTS = [
    ['graph LR\nA[a*b*c] --> B %% a comment', ['a*b*c > B']],
    ['graph TD;\nA-->B;B--->C;', ['A > B', 'B > C']],
    ['flowchart\n%% a comment\nA --> B\nB[Later]\nstyle B fill:#fff', ['A > Later']],
    ['graph LR\n开始 --> my-node --> a.b', ['my-node > a.b', '开始 > my-node']],
    [
      'graph LR\nA["f(x[0]); y"] -->|"a|b"| B[/api/users] --> C[(db)]',
      ['/api/users > db', 'f(x[0]); y a|b> /api/users'],
    ],
    ['graph LR\nA & B--yes-->C{ok?}:::red -. no .-> D([end])', ['A yes> ok?', 'B yes> ok?', 'ok? no> end']],
    [
      'graph TD\nsubgraph one [First]\nA --> B\nend\nsubgraph Second part\nC --> B\nend\nD --> one',
      ['A > B', 'C > B', 'D > First'],
    ],
  ];
  for (const [source, arrows] of FLOWCHARTS)
    it(`draws every arrow of ${JSON.stringify(source)}`, () => assert.deepEqual(arrowsIn(source), arrows));

  const OTHERS = [
    'sequenceDiagram\nparticipant A as Alice\nA->>+B: Shown\nalt ok\nB-->>-A: yes\nelse no\nB-)A: no\nend\nNote over A,B: both',
    'stateDiagram-v2\ndirection LR\n[*] --> Idle\nIdle --> Busy: Shown\nBusy --> [*]',
    'classDiagram\nclass Animal {\n+String name\n+speak() void\n}\nAnimal <|-- Shown',
    'erDiagram\nUSER ||--o{ ORDER : Shown\nUSER {\nint id PK\n}',
    'xychart-beta\ntitle "Shown"\nx-axis [jan, feb]\nbar [1, 2]',
  ];
  for (const source of OTHERS) {
    it(`draws ${source.split('\n')[0]}, and names no address to fetch`, () => {
      const svg = mermaidToSvg(source);
      assert.match(svg, />Shown</);
      assert.deepEqual(svg.match(/https?:[^"']*|@import/g), ['http://www.w3.org/2000/svg']);
    });
  }

  it("writes nothing in the library's faintest ink", () =>
    assert.doesNotMatch(mermaidToSvg(OTHERS[2]), /var\(--_text-faint\)/));

  it('takes no name for an arrow with a cross', () =>
    assert.match(mermaidToSvg('sequenceDiagram\napi-x->>B: run tar -x: ok'), /run tar -x/));

  const many = (prefix) => Array.from({ length: 12 }, (_, index) => prefix + index).join(' & ');
  const REFUSED = {
    'another kind of diagram': ['pie\n"a": 1', /"pie" is not a kind/],
    'an empty chart': ['graph TD', /empty/],
    'an arrow to nowhere': ['graph TD\nA --> B\nB -->', /cannot read "B -->"/],
    'an unclosed label': ['graph TD\nA[one --> B', /cannot read/],
    'a line that the library would skip': [
      'stateDiagram-v2\nA --> B\nnote right of A: careful',
      /cannot show "note/,
    ],
    'one line of many arrows': [`graph TD\n${many('a')} --> ${many('b')}`, /over 60 arrows/],
    'a class with very many members': [
      `classDiagram\nclass A {\n${'+int a\n'.repeat(150)}}`,
      /over 150 statements/,
    ],
    'an arrow that the library would skip': ['classDiagram\nclass A\nclass B\nA<|--B', /all of its arrows/],
    'an arrow with a cross': ['graph LR\nA --x|no| B --> C', /cannot read/],
    'a lost message': ['sequenceDiagram\nA--xB: gone', /cannot show "A--xB/],
    'a message that goes both ways': ['sequenceDiagram\nA<<->>B: both', /cannot show/],
    'numbered messages': ['sequenceDiagram\nautonumber\nA->>B: one', /cannot show "autonumber/],
    'a generic type': ['classDiagram\nclass Trip {\n+List~Leg~ legs\n}', /cannot show "\+List~Leg~/],
    'an entity': ['graph LR\nA["say #quot;hi#quot;"]', /cannot show/],
    'an arrow with a round head': ['graph LR\nA --o B --> C', /cannot read/],
  };
  for (const [name, [source, cause]] of Object.entries(REFUSED))
    it(`refuses ${name}, and says why`, () => assert.throws(() => mermaidToSvg(source), cause));
});
