import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { findSecrets, maskSecrets } from '../../../src/core/secrets/secrets.ts';

/** Made-up key material. Secrets here are put together at run time, so that scanners leave this file alone. */
function noise(length, seed = '') {
  const block = (index) => createHash('sha512').update(`${seed}${index}`).digest('base64');
  return [0, 1].map(block).join('').replace(/\W/g, '').slice(0, length);
}

const HEX = createHash('sha256').update('cairn').digest('hex');
const WORD = 'hun' + 'ter2';
const BEGIN = '-----BEGIN RSA ' + 'PRIVATE KEY-----';
const END = BEGIN.replace('BEGIN', 'END');
const KEY_BODY = `${noise(64, 'a')}\n${noise(64, 'b')}\n${noise(10, 'c')}==`;

/** The kind, the text with § where the secret goes, and the secret. */
const SECRETS = [
  ['an Anthropic key', 'use § please', 'sk-ant-' + `api03-${noise(90)}`],
  ['an Anthropic key', 'ANTHROPIC_API_KEY="§"', 'sk-ant-' + `api03-${noise(90)}`],
  ['an OpenAI key', '§', 'sk-' + `proj-${noise(80)}`],
  ['a GitHub token', '"one\\n§"', 'ghp' + `_${noise(36)}`],
  ['a GitHub token', '§', 'github' + `_pat_${noise(22)}_${noise(59)}`],
  ['a GitLab token', '§', 'glpat' + `-${noise(20)}`],
  ['an AWS access key', 'id §.', 'AKIA' + noise(16).toUpperCase()],
  ['a Google key', '?key=§&q=1', 'AIza' + noise(35)],
  ['a Slack token', '§', 'xoxb' + `-2048153-${noise(24)}`],
  ['a Stripe key', '§', 'sk_' + `live_${noise(24)}`],
  ['an npm token', '§', 'npm' + `_${noise(36)}`],
  ['a Hugging Face token', '§', 'hf' + `_${noise(34)}`],
  ['a JSON Web Token', 'cookie: §;', `eyJ${noise(20)}.eyJ${noise(40)}.${noise(43)}`],
  ['a webhook address', 'https://hooks.slack.com' + '/services/T01/B02/§', noise(24)],
  ['a private key', `${BEGIN}\n§\n${END}`, KEY_BODY],
  ['a private key', `${BEGIN}\n§\nand that is all I have`, KEY_BODY],
  ['a private key', `{"private_key": "${BEGIN}§${END}"}`, `\\n${noise(64)}\\n`],
  ['a password in a URL', 'postgres://app:§@db.internal/shop', 'p@ss' + WORD],
  ['a password in a URL', 'redis://:§@cache', WORD],
  ['a token', 'curl -H "Authorization: Bearer §"', noise(32)],
  ['a password', 'Authorization: Basic §', btoa(`admin:${WORD}`)],
  ['a key or token', 'aws_secret_access_key = §', `${noise(20)}/${noise(19, 'x')}`],
  ['a key or token', '{"apiKey": "§"}', HEX.slice(0, 32)],
  ['a key or token', 'x-api-key: §', noise(24)],
  ['a key or token', 'my API key is §', noise(24)],
  ['a password', 'DB_PASSWORD=§\nDB_HOST=db', 'sunshine'],
  ['a password', 'export DB_PASS="§"', WORD],
  ['a password', 'DB_PASSWORD=§', 'Tr0ub4dor&3.x'],
  ['a password', 'DB_PASSWORD=§', 'k9(Lm=2x'],
  ['a password', 'DB_PASSWORD=§', 'Sup3rS3cretPassw0rd'],
  ['a password', 'DB_PASSWORD=§', 'supersecret'],
  ['a password', 'POSTGRES_PASSWORD: §', 'sunshine'],
  ['a password', '  password: §\r\n', WORD],
  ['a password', '{"password": "§"}', `${WORD}!`],
  ['a password', '"{\\"password\\":\\"§\\"}"', WORD],
  ['a password', "const password: string = '§';", WORD],
  ['a password', 'password = "§"', 'correct horse battery staple'],
  ['a password', 'Server=db;Password=§;Encrypt=true', WORD],
  ['a password', '<password>§</password>', WORD],
  ['a password', "CREATE USER 'app'@'%' IDENTIFIED BY '§';", WORD],
  ['a password', 'My password is §.', WORD],
  ['a password', 'the password for the staging db is "§"', 'swordfish'],
  ['a password', 'my password is §', 'sunshine'],
  ['a password', 'My password is §, can you log in?', 'Sunshine'],
  ['a password', 'the wifi password is § and it fails', 'monkey'],
  ['a password', "my password's §", WORD],
  ['a password', 'I changed my password to § today', WORD],
  ['a password', 'user: bob\nPassword: §', 'Sunshine'],
  ['a password', '**Password:** §', WORD],
  ['a password', 'pw: §', WORD],
  ['a password', 'Passwort: §', WORD],
  ['a password', '数据库密码：§', WORD],
  ['a password', '密码：§，用户是 bob', WORD],
  ['a password', 'password: §', 'p@ss w0rd!x'],
  ['a password', 'db.internal:5432:shop:bob:§', WORD],
  ['a password', 'bindpw §', WORD],
  ['a password', 'echo "bob:§" | chpasswd', WORD],
  ['a password', 'htpasswd -bc users bob §', WORD],
  ['a password', 'openssl enc -aes-256-cbc -k § -in notes', WORD],
  ['an AWS secret key', 'AWS Secret Access Key [None]: §', `${noise(20)}+${noise(19, 'x')}`],
  ['a key or token', 'jwt.sign({ id: user.id }, "§")', noise(32)],
  ['a key or token', 'gh secret set DEPLOY --body "§"', noise(32)],
  ['a token in a URL', 'https://shop.azurewebsites.net/api/run?code=§', `${noise(54)}==`],
  ['a Discord token', 'client.login("§")', `MT${noise(22)}.G${noise(5)}.${noise(38, 'x')}`],
  ['a Mapbox token', '§', `sk.eyJ${noise(60)}.${noise(22, 'x')}`],
  ['a recovery phrase', 'MNEMONIC="§"', 'river stone quiet turn old slow past again then heron valve night'],
  ['a password', "auth: { user: 'bob', pass: '§' }", WORD],
  ['a password', '{"password": "§"}', 'monkey'],
  ['a password', 'spring.datasource.password=§', 'sunshine'],
  ['a password', '?user=bob&password=§&page=1', 'sunshine'],
  ['a password', 'DB_PASSWORD_PROD=§', WORD],
  ['a password', 'ENV DB_PASSWORD §', WORD],
  ['a password', '- name: DB_PASSWORD\n  value: §', WORD],
  ['a password', '<property name="password" value="§"/>', WORD],
  ['a password', "define('DB_PASSWORD', '§');", WORD],
  ['a password', 'source.setPassword("§")', WORD],
  ['a password', 'mysql -u root -p§ shop', 'sunshine'],
  ['a password', 'docker login -u bob -p §', WORD],
  ['a password', 'sshpass -p § ssh db', WORD],
  ['a password', 'curl -s -u admin:§ localhost', WORD],
  ['a password', '{"auth": "§"}', btoa(`bob:${WORD}${WORD}`)],
  ['a key or token', 'here is my key: §', noise(24)],
  ['a key or token', 'deploy --token §', noise(24)],
  ['a key or token', 'headers.set("x-api-key", "§")', noise(24)],
  ['a key or token', 'WEATHER_KEY=§', HEX.slice(0, 32)],
  ['a key or token', 'JWT_SECRET=§', 'keyboardcat'],
  ['a key or token', 'SECRET_KEY = "§"', `django-insecure-${noise(8)}#@!(${noise(20, 'x')})`],
  ['a token in a URL', 'https://§@github.com/a/b', HEX.slice(0, 40)],
  ['a token in a URL', '?sv=1&sig=§&se=2', `${noise(40)}%3D`],
  ['a session cookie', 'Cookie: theme=dark; sessionid=§; a=1', noise(32)],
  ['a GitHub token', '-§', 'ghp' + `_${noise(36)}`],
  ['a private key', `The end of it:\n§\n${END}`, KEY_BODY],
  ['a private key', 'key = §', `MIIEvQ${'IBADANBg'}${noise(50)}\n${noise(64)}`],
  ['a private key', 'tls.key: §', btoa(`${BEGIN}\n${KEY_BODY}`)],
  ...[
    `Tr0ub4dor&3;${'xQ9z'}`,
    `ab;Xy9!${WORD}`,
    `k9(Lm=2x#${WORD}`,
    `it's"${WORD}\\x`,
    `p4ss.w0rd!${WORD})`,
    `${WORD}&a=b`,
  ].flatMap((value) => [
    ['a password', 'password: §\nport: 5432', value],
    ['a password', 'export DB_PASSWORD=§ # rotated', value],
    ['a password', 'db.password = §', value],
  ]),
  ['a password', 'It fails with password: § and I do not know why', `Tr0ub4dor&3;${'xQ9z'}`],
  ['a password', 'password: § # old', `${WORD} two more`],
  ['a password', 'Password: § but it fails', WORD],
  ['a password', 'password: §', 'correct horse battery staple'],
  ['a password', 'password: §', `${WORD}$`.repeat(100)],
  ['a password', 'DB_PASSWORD=${DB_PASSWORD:-§}', WORD],
  ['a password', '{"name": "DB_PASSWORD", "value": "§"}', WORD],
  ['a password', 'Server=db;Pwd=§;Uid=bob', WORD],
  ['a password', 'user,pass,\nbob,§,', WORD],
  ['a key or token', 'api_key: §', HEX.slice(0, 12)],
  ['a Kubernetes secret', 'data:\n  url: abcdefgh\n---\ndata:\n  url: §\nkind: Secret', btoa(`db/${WORD}`)],
  ['a password', '{"password": "§", "port": 1}', `${WORD}\\"x;y`],
  ['a password', "password: '§'", `${WORD}''x`],
  ['a password', 'password = "§"', `my dog ${WORD}!`],
  ['a password', 'DB_PASSWORD=§ npm start', `${WORD};x`],
  ['a password', '["DB_PASSWORD=§", "A=1"]', WORD],
  ['a password', '"DB_PASSWORD=§\\nA=1"', WORD],
  ['a password', "const password = process.env.DB_PASSWORD || '§';", WORD],
  ['a password', 'if (password === "§") {', WORD],
  ['a password', 'PASSWORD_ADMIN=§', WORD],
  ['a password', "mysql -u root -p'§' shop", `${WORD} x;y`],
  ['a password', "curl localhost \\\n  -u 'admin:§'", `${WORD} x`],
  ['a password', 'login,password\nbob,§', 'sunshine'],
  ['a password', '\uFEFFUser name,Password,Console sign-in URL\r\nbob,§,https://a.test/', `${WORD}|'x`],
  ['a password', 'note,password\n"two\nlines, here","§"', `${WORD},""x`],
  ['a password', 'user\tpwd\n\nbob\t§', WORD],
  ['a password', 'USER   PASSWORD   HOST\nbob    §    db', WORD],
  ['a password', 'user,bob\npassword,§', WORD],
  ['a password', '| user | bob |\n| password | § |', WORD],
  ['a password in a URL', 'postgres://app:§@db/shop', `ab/${WORD}`],
  ['a password in a URL', 'app:§@tcp(db:3306)/shop', WORD],
  ['a key or token', 'id;client_secret\n1;§', noise(24)],
  ['a key or token', 'const key = process.env.API_KEY || "§";', noise(24)],
  ['a key or token', 'os.getenv("API_KEY") or "§"', noise(24)],
  ['a key or token', 'const apiKey =\n  "§";', noise(24)],
  ['a key or token', 'STRIPE_KEY = "§"', noise(24)],
  ['a key or token', 'API_KEY_MAPS=§', noise(24)],
  ['a key or token', 'client-key-data: §', noise(64)],
  ['a key or token', 'API_TOKEN=§', `12|${noise(40)}`],
  ['a key or token', 'api_key: §', `${noise(20)};${noise(8, 'x')}`],
  ['a key or token', 'client_secret: §', `${WORD}&x;y`],
  ['a key or token', 'jwtSecret: "§"', `${WORD}!x`],
  ['a key or token', 'aws_secret_access_key = §', `/${noise(12)}/${noise(26, 'x')}`],
  ['a key or token', 'https://maps.test/api?key=§&q=1', noise(24)],
  ['a token in a URL', 'https://maps.test/api?key=§&q=1', HEX.slice(0, 32)],
  ['a Supabase key', '§', 'sb_' + `secret_${noise(22)}_${noise(8, 'x')}`],
  ['an Azure secret', '§', `abc8Q${'~'}${noise(34)}`],
  ['an API key', '§', 'lin_' + `api_${noise(40)}`],
];

const HARMLESS = [
  `commit ${HEX.slice(0, 40)}, sha256:${HEX}`,
  `"integrity": "sha512-${noise(86)}=="`,
  'id = "3f2b8c1e-9d4a-4e7b-a1c6-5d8e2f7b9a04"',
  'const password = getPassword(user);',
  'password = form.password1',
  'password: string; token: Uint8Array; newPassword: Uint8Array',
  'password: z.string().min(8),',
  'connect(user=user, password=password)',
  'const token = this.readIdTokenFromCacheForOBO(account);',
  'token = base64.b64encode(digest)',
  'exports.isEndOfFileToken = isEndOfFileToken;',
  'const SIGN_IN_SUBMIT_PASSWORD = 100004;',
  '{number:!0,password:!0,range:!0}',
  '"rule-1password": "^10.2.2"',
  '"password": "Enter your password", "confirmPassword": "Confirm"',
  'DB_PASSWORD=\nDB_HOST=db1.internal',
  'DB_PASSWORD=${DB_PASSWORD} PASSWORD=$1 PASSWORD=$SECRET_2',
  'DB_PASSWORD=changeme API_KEY=your-api-key-goes-here',
  'DB_PASSWORD = os.environ["DB_PASSWORD"]',
  'password: ${{ secrets.REGISTRY }}',
  'password: "********", token: "<token>"',
  `ANTHROPIC_API_KEY=sk-ant-api03-${'x'.repeat(40)}`,
  'AKIA' + 'IOSFODNN7EXAMPLE',
  'postgres://user:password@localhost:5432/db and http://localhost:3000/@me',
  'Authorization: Bearer ${token} or Bearer YOUR_ACCESS_TOKEN_HERE',
  'My password is wrong. The password is stored in 1Password, and a password is 8-character or more.',
  `if (pem.startsWith('${BEGIN}')) return pem.slice(0, pem.indexOf('${END}'));`,
  'class="sk-fading-circle-container-large"',
  'My password is expired, the password is invalid, and the password is base64-encoded.',
  'It says the password is "wrong". Is the password plaintext? The password is always the same.',
  'connect(password=answer, retries=3), login(password=phrase)',
  '  password: hashed\n  password: PasswordField\n  password: minLength8',
  '"password": "Wachtwoord", "resetPassword": "Restore"',
  'RESET_PASSWORD = "RESET"',
  "password: 'required|min:8', password: '#password-input', password: 'input[name=pw1]'",
  "fields = ['password', 'password2']",
  'readonly STENCIL_PASS_DEPTH_PASS: 0x0B96;',
  'def encode(private_key: ed25519.Ed25519PrivateKey):',
  `token: "0x${HEX.slice(0, 40)}", token = "semantic.token.v2.highlight3"`,
  'type Details = API.CMEKKeyDisabledErrorDetails; scope: APIKeyScope | BetaAPIKeyWorkspaceScope',
  `{ key: '${HEX.slice(0, 32)}', cacheKey: '${noise(24)}', keyId: '${noise(24)}' }`,
  'connect(\n  user, password, host,\n  port, database, timeout,\n)',
  '| Option | Password |\n| --- | --- |\n| login | Asked for at the start |',
  'user,password\nbob,changeme\n\nThanks, everyone',
  'func logon(user *uint16, password *uint16) { f.pass = &emptyPass }',
  '#define NID_challengePassword    54\n#define OBJ_pkcs9,7L    1',
  `PUBLIC_KEY=${noise(32)} CACHE_KEY=${HEX}`,
  'mysql -u root -p shop1; docker run -p 8080:80 -u 1000:1000 web; curl -u "$USER:$PASS" localhost',
  `-----BEGIN CERTIFICATE-----\n${KEY_BODY}\n-----END CERTIFICATE-----`,
];

describe('secrets', () => {
  for (const [index, [kind, template, secret]] of SECRETS.entries()) {
    it(`finds and masks ${kind} (form ${index + 1})`, () => {
      const text = `first line\n${template.replace('§', () => secret)}`;
      const found = findSecrets(text).map((each) => [each.kind, text.slice(each.start, each.end)]);
      assert.deepEqual(found, [[kind, secret]]);
      assert.equal(
        maskSecrets(text),
        `first line\n${template.replace('§', secret.replace(/.+/g, '[masked]'))}`,
      );
    });
  }

  it('raises no alarm for code, hashes and placeholders', () => {
    assert.deepEqual(
      HARMLESS.filter((text) => findSecrets(text).length > 0),
      [],
    );
  });

  it('masks both halves of an AWS key, with or without a header and in either order', () => {
    const id = 'AKIA' + noise(16).toUpperCase();
    for (let seed = 0; seed < 200; seed++) {
      const secret = `${noise(seed % 20, seed)}/${noise(8, `a${seed}`)}/${noise(30 - (seed % 20), `b${seed}`)}`;
      for (const form of ['Access key ID,Secret access key\r\n¶,§\r\n', '¶ §', '§\n¶', 'secret_key: §']) {
        const masked = maskSecrets(form.replace('¶', id).replace('§', secret));
        assert.equal(masked, form.replace(/[¶§]/g, '[masked]'));
      }
    }
  });

  it('gives the line of each secret', () => {
    const text = `DB_PASSWORD=${WORD}\r\n\r\nplain\nmy password is ${WORD}`;
    assert.deepEqual(
      findSecrets(text).map(({ line }) => line),
      [1, 4],
    );
  });

  it('keeps the number of lines, and leaves nothing to find', () => {
    const pieces = [
      ...SECRETS.map(([, template, secret]) => template.replace('§', () => secret)),
      ...HARMLESS,
    ];
    const texts = fc.array(
      fc.tuple(fc.constantFrom(...pieces), fc.constantFrom('\n', '\r\n', ' ', ', ', '')),
    );
    const property = fc.property(texts, (parts) => {
      const text = parts.flat().join('');
      const masked = maskSecrets(text);
      assert.equal(masked.split('\n').length, text.split('\n').length);
      assert.deepEqual(findSecrets(masked), []);
    });
    fc.assert(property, { seed: 6, numRuns: 1000 });
  });

  it('finds a secret after a megabyte of near misses', () => {
    for (const unit of [
      'a',
      ' ',
      'password=',
      'token:',
      'eyJ',
      'sk-',
      '://a:',
      `${BEGIN}\n`,
      'password is ',
      'curl mysql cookie: ',
      'key',
      'a,password\n"',
      'password="\\',
      `${noise(64)}\n${END}\n`,
    ]) {
      const text = `${unit.repeat(2 ** 20 / unit.length)}\nDB_PASSWORD=${WORD}`;
      assert.equal(findSecrets(text).at(-1).end, text.length);
    }
  });
});

describe("a test runner's verdict", () => {
  for (const line of [
    '--- PASS: TestParseV2 (0.00s)',
    '    --- PASS: TestX/case_1',
    '--- PASS: FuzzB64',
    'PASS: test-utf8.sh',
    'XPASS: tests/a_b2',
  ]) {
    it(`is no password in "${line}"`, () => assert.equal(maskSecrets(`ok\n${line}\n`), `ok\n${line}\n`));
  }
  it('is told from a setting of that name', () =>
    assert.equal(maskSecrets('PASS: Hunter2!x'), 'PASS: [masked]'));
});
