/**
 * Facts in other languages, paraphrased queries, and messages that should bring no recall. All of this text is
 * model-written. A fact is its sentence and its query.
 */
const rows = (text) => text.split('\n').map((line) => line.trim().split(' = '));

/** Filler is made of each `things` word in each `templates` sentence, and shares words with the facts. */
export const LANGUAGES = {
  Chinese: {
    things: '数据库 缓存 队列 服务器 测试 日志 接口 配置文件 页面 订单 用户 备份'.split(' '),
    templates: [
      '这个#为什么比#慢？',
      '你可以先检查#，然后再重启#。',
      '很多团队把#和#放在一起。',
      '#太复杂的时候，#就需要等待。',
      '我们明天再看#和#的问题。',
    ],
    facts: rows(`测试环境的数据库端口是6543。 = 数据库用哪个端口
      发票保存在上海机房的归档目录里。 = 发票存在哪里
      上传文件的大小不能超过35兆。 = 上传大小限制
      所有表结构的修改都由运维组审核。 = 谁审核表结构
      新版本定在三月十四日发布。 = 发布日期
      日志里绝对不能出现手机号。 = 日志 手机号
      订单重复是因为扫码枪扫了两次。 = 为什么订单会重复
      备份每天凌晨两点四十分开始。 = 备份几点开始`),
  },
  Japanese: {
    things:
      'データベース キャッシュ キュー サーバー テスト ログ 画面 設定 注文 利用者 バックアップ 関数'.split(
        ' ',
      ),
    templates: [
      '#が#より遅いのはなぜですか？',
      'まず#を確認してから、#を再起動してください。',
      '多くのチームは#と#を分けています。',
      '#が複雑になると、#は待たされます。',
      '明日また#と#の問題を見ましょう。',
    ],
    facts: rows(`検証用データベースのポートは6543です。 = データベースのポート番号は？
      請求書は大阪の倉庫に保管しています。 = 請求書の保管場所
      アップロードの上限は35メガです。 = アップロード上限
      スキーマの変更は運用班が承認します。 = 誰がスキーマ変更を承認する
      リリースは三月十四日に決まりました。 = リリースはいつ
      ログに電話番号を出してはいけません。 = ログ 電話番号
      注文の重複は二度読み取ったのが原因でした。 = 注文が重複した理由
      バックアップは毎晩二時四十分に始まります。 = バックアップは何時に始まる`),
  },
  German: {
    things:
      'Datenbank Warteschlange Datei Schnittstelle Seite Bestellung Sicherung Funktion Tabelle Abfrage Version Änderung'.split(
        ' ',
      ),
    templates: [
      'Warum ist die # langsamer als die #? ',
      'Prüfe zuerst die # und starte dann die # neu. ',
      'Viele Teams trennen die # von der #. ',
      'Wird die # zu groß, muss die # warten. ',
      'Morgen sehen wir uns die # und die # an. ',
    ],
    facts: rows(`Die Testdatenbank lauscht auf Port 6543. = Welchen Port hat die Datenbank?
      Unsere Rechnungen liegen im Archiv in München. = Wo liegt die Rechnung?
      Die Größe eines Uploads ist auf 35 MB begrenzt. = maximale Groesse Upload
      Jede Schemaänderung wird vom Betrieb geprüft. = Wer prüft Änderungen am Schema?
      Die Veröffentlichung ist für Mitte März geplant. = Wann veröffentlichen wir?
      Telefonnummern dürfen nie im Protokoll stehen. = Telefonnummer protokollieren
      Doppelte Bestellungen kamen vom zweifachen Scannen. = Warum war die Bestellung doppelt?
      Die nächtliche Sicherung beginnt um 02:40 Uhr. = Beginn der Sicherung`),
  },
};

/** The sentence, a paraphrase that avoids its words where it can, and two more phrasings that a model might add. */
export const PARAPHRASES =
  rows(`Uploads are capped at 35 MB. = how big may a file be = maximum upload size | attachment limit
  We settled on Valkey for sessions. = which store keeps logins = session storage | login state backend
  The release is due on 14 March. = when do we ship = launch date | release deadline
  Failed payments are retried seven times. = how often do we try a declined card again = payment retry count | billing attempts
  Surnames must never appear in a log. = rule on personal data in logging = privacy rules | names in logs
  The kiosk clock runs eleven minutes fast. = why are the terminal's timestamps off = time drift | wrong clock
  The board approved 48,000 euros. = how much money do we have = budget | funding amount
  Thumbnails end up in the bucket heron-media. = where are preview images stored = picture storage | S3 bucket
  The nightly export starts at 02:40. = when does the overnight dump run = batch schedule | cron time
  Customers may cancel within a fortnight. = cancellation period = refund window | how long to withdraw
  Deployments are frozen on Fridays. = which day can't we deploy = release freeze | no pushes to production
  The signing certificate expires in June. = when must the cert be renewed = TLS expiry | certificate validity`);

export const SMALL_TALK =
  `Hello!|Thanks, that makes sense.|ok, go ahead|Good morning, how are you?|That worked, thank you so much
  |Can you try again?|Sounds good to me|lol|Wow, that's amazing!|Sorry, my mistake.|See you tomorrow|What do you think?
  |Please continue.|Have a nice weekend|I appreciate it|Let me check|Hmm, not sure about that|Long time no see!
  |Take care|Any other ideas?|谢谢|ありがとうございます|Vielen Dank!|Yes please, do that.`.split('|');

export const UNRELATED =
  `What is the capital of Mongolia?|Write a regex for Canadian postal codes.|How do I undo a git rebase?
  |Why does my Python script run out of memory?|Convert 70 Fahrenheit to Celsius.|Which port wine goes with cheese?
  |Is a hash table faster than a tree?|How do I centre a div?|What does HTTP status 418 mean?|Recommend a book about Rome.
  |How many days are in a leap year?|Draft an email to my landlord.|What is the difference between TCP and UDP?
  |Sort this list by date.|How do I install Node on Windows?|Tell me a joke.|How do I read a file line by line in Go?
  |What is a monad?|My laptop will not charge.|Translate this sentence into French.|Who won the World Cup in 1998?
  |How long do I boil an egg?|Add a dark theme to the settings page.|Can a SQL view have a primary key?`.split(
    '|',
  );
