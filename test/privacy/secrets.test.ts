import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createMasker } from "../../src/privacy/secrets.js";

const mask = createMasker({});

// Keys are put together here, so that no scanner takes this file for a leak.
const ALPHABET = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8";
const random = (length: number) => Array.from({ length }, (_, nth) => ALPHABET[(nth * 7) % ALPHABET.length]).join("");
const hex = (length: number) => "9f3a1c7e5b2d8064".repeat(8).slice(0, length);
const pem = generateKeyPairSync("rsa", { modulusLength: 1024 })
  .privateKey.export({ type: "pkcs8", format: "pem" })
  .toString();
const pemLines = pem.trim().split("\n");

const KEYS = [
  ["anthropic-key", `sk-ant-api03-${random(90)}`],
  ["anthropic-key", `sk-ant-oat01-${random(90)}`],
  ["openai-key", `sk-proj-${random(60)}`],
  ["openrouter-key", `sk-or-v1-${hex(64)}`],
  ["api-key", `sk-${hex(32)}`],
  ["api-key", `sk-kimi-${random(48)}`],
  ["api-key", `pplx-${random(48)}`],
  ["google-key", `AIza${random(35)}`],
  ["aws-key-id", `AKIA${random(16).toUpperCase()}`],
  ["alibaba-key-id", `LTAI${random(20)}`],
  ["tencent-key-id", `AKID${random(32)}`],
  ["github-token", `ghp_${random(36)}`],
  ["github-token", `github_pat_${random(22)}_${random(59)}`],
  ["gitlab-token", `glpat-${random(20)}`],
  ["slack-token", `xoxb-1234567890-${random(24)}`],
  ["stripe-key", `sk_live_${random(24)}`],
  ["npm-token", `npm_${random(36)}`],
  ["pypi-token", `pypi-Ag${random(60)}`],
  ["huggingface-token", `hf_${random(34)}`],
  ["groq-key", `gsk_${random(52)}`],
  ["xai-key", `xai-${random(80)}`],
  ["sendgrid-key", `SG.${random(22)}.${random(43)}`],
  ["telegram-token", `123456789:AA${random(33)}`],
  ["age-key", `AGE-SECRET-KEY-1${random(58).toUpperCase()}`],
  ["jwt", `eyJ${random(20)}.eyJ${random(40)}.${random(43)}`],
  ["webhook", `hooks.slack.com/services/T0000/B0000/${random(24)}`],
] as const;

const ASSIGNMENTS = [
  ["DB_PASSWORD=§", "swordfish"],
  ["export PGPASSWORD='§'", "p@ss#w0rd"],
  ['const password = "§";', "hunter2"],
  ['password: str = "§"', "hunter2"],
  ['{"client_secret": "§", "id": 1}', random(24)],
  ["config[\"apiKey\"] = '§'", hex(32)],
  ["db:\n  password: §\n  port: 5432", "swordfish"],
  ["+  password: §", "Tr0ub4dor&3"],
  ["password = §", "hunter2"],
  ["spring.datasource.password=§", "swordfish"],
  ["Server=db;User Id=sa;Password=§;", "Passw0rd"],
  [`aws_secret_access_key = §`, `${random(13)}/${random(26)}`],
  ["SECRET_KEY_BASE: §", hex(64)],
  ["JWT_SECRET=§", "my-super-secret"],
  ['os.getenv("DB_PASSWORD", "§")', "hunter2"],
  ['client.setPassword("§")', "hunter2"],
  ["ENV API_KEY §", hex(32)],
  ["TOKEN=§", "abcdef123456"],
  ["MAPS_KEY=§", random(20)],
  ["//registry.example/:_authToken=§", hex(36)],
  ["https://api.example/v1?access_token=§&page=2", random(20)],
  ["mysql --password=§ -h db", "hunter2"],
  ["mysql --password § -h db", "hunter22"],
  ["<password>§</password>", "swordfish"],
  ['passphrase = "§"', "correct horse battery staple"],
  ['const secret = process.env.JWT_SECRET || "§";', "fallback-99"],
  ["The password: §.", "hunter22"],
  ["数据库密码：§，请保密", "Abc12345"],
  ["postgres://app:§@db.invalid:5432/main", "s3cr@t"],
  ["redis://:§@cache", "swordfish"],
  ["https://§@git.example/repo.git", hex(40)],
  ['curl -H "Authorization: Bearer §" host', random(30)],
  ["Authorization: Basic §", Buffer.from("user:swordfish").toString("base64")],
  ["- name: DB_PASSWORD\n  value: §", "S3cretPw99"],
  ['+  - name: "DB_PASSWORD"\r\n+    value: §', "swordfish"],
  ['{"name": "API_KEY", "value": "§"}', random(20)],
  ['<add key="DbPassword" value="§"/>', "S3cretPw99"],
  ["define('DB_PASSWORD', '§');", "S3cretPw99"],
  ['props.setProperty("db.password", "§")', "swordfish"],
  ["password: |\n  §\nport: 1", "S3cretPw99"],
  ["mysql -u root -p§ shop", "S3cretPw99"],
  ["mysqldump -p'§' shop", "swordfish"],
  ["sshpass -p § ssh -p 2222 host", "swordfish"],
  ['docker login -u me -p "§"', "swordfish"],
  ["redis-cli -h cache -a § ping", "swordfish"],
  ["login me password §", "S3cretPw99"],
  ["machine git.example\n  login me\n  password §", "swordfish"],
  ["client-key-data: §", Buffer.from(pem).toString("base64")],
  ["tls.key: §", Buffer.from(pem).toString("base64")],
  ["Cookie: theme=dark; sessionid=§; lang=en", hex(32)],
  ["Set-Cookie: connect.sid=§; HttpOnly", random(24)],
  ["数据库密码是 §", "S3cretPw99"],
  ["密码为§，请保密", "12345678"],
  ["The admin password is §.", "S3cretPw99"],
  ["curl -s -u admin:§ host", "swordfish"],
] as const;

const HARMLESS = [
  "const apiKey = process.env.OPENAI_API_KEY;",
  'password = os.environ["DB_PASSWORD"]',
  'API_KEY = os.getenv("API_KEY")',
  "token = await getToken(user2)",
  "password: config.db.password,",
  "connect(user=user, password=password)",
  "connect(\n  password=db_pw,\n)",
  "this.password = hashedPassword;",
  "if (password === password2) return;",
  "interface User {\n  password: string\n  secret: Uint8Array\n  apiKey: ApiKey | null\n}",
  "password = base64_password\nHash the password: Argon2id\nsetPassword(next1)",
  "private_key: ed25519.Ed25519PrivateKey, user_pass = '%s:%s'",
  "password: Optional[str] = None",
  "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n- name: TOKEN_TTL\n  value: 3600s",
  '<input name="password" value={password2} /> { name: "password", value: newPassword2 }',
  "define('DB_PASSWORD', getenv('DB_PASSWORD')); pick('password', 'email2')",
  "mysql -u root -p shop; mysql -p$DB_PASS; mysql --port 3306; docker run -p 3306:3306 mysql; mkdir -p build",
  "The password is base64-encoded, the key is sha256, the secret is `user.pw2`. 密码是AES-256加密的，密码为空。",
  "The login form password field. Cookie: theme=dark; sessionid=<id>",
  `certificate-authority-data: ${Buffer.from("-----BEGIN CERTIFICATE-----\nMIIC5zCCAc").toString("base64")}`,
  // biome-ignore lint/suspicious/noTemplateCurlyInString: shell and workflow syntax
  "DB_PASSWORD=${DB_PASSWORD} TOKEN=$GITHUB_TOKEN\ntoken: ${{ secrets.TOKEN }}\npostgres://app:${PASS}@db",
  "OPENAI_API_KEY=your-key-goes-here",
  'api_key = "<API_KEY>"; secret = "sk-..."; password = "********"',
  `sk-${"x".repeat(32)} or sk-ant-your-api-key-goes-here`,
  "postgres://user:password@localhost/db and http://localhost:8080/a@b",
  '{"input_tokens":20,"max_tokens":4096,"apiKeySource":"none","token":12345678}',
  '{"password": "Enter your password", "secret": "密钥"}',
  'const ACCESS_TOKEN = "access_token"; pad_token = "<pad>"; token = "identifier"',
  'api_key_env: "OPENAI_API_KEY"\nprivate_key: /etc/ssl/server.key',
  "The secret: nobody reads the logs. Password: required. Send a Bearer token, or Basic authentication.",
  "A task-scheduler-for-kubernetes-jobs and sk-learn-compatible-estimators at commit 9f3a1c7e5b2d80649f3a1c7e5b2d8064",
  "permissions:\n  id-token: write\naccess_token: 15min",
  `if (text.startsWith("${pemLines[0]}")) return parsePrivateKeyFromPem(text);`,
];

describe("vendor keys", () => {
  it.each(KEYS)("masks a %s wherever it stands", (kind, key) => {
    for (const frame of ["§", "use §.", "密钥是§，", "-§", '"a\\n§"', "`§`"]) {
      expect(mask(frame.replace("§", key))).toEqual({
        text: frame.replace("§", `[masked:${kind}]`),
        found: [{ kind, count: 1 }],
      });
    }
  });

  it("counts a key once when several rules find it", () => {
    const key = KEYS[0][1];
    expect(createMasker({ A_KEY: key })(`A_API_KEY=${key}\n${key}`).found).toEqual([
      { kind: "anthropic-key", count: 2 },
    ]);
  });
});

describe("assignments and URLs", () => {
  it.each(ASSIGNMENTS)("masks the value in %j, also inside a JSON string", (frame, value) => {
    const text = frame.replace("§", () => value);
    const masked = mask(text).text;
    expect(masked.replace(/\[masked:[a-z-]+\]/, "§")).toBe(frame);
    expect(JSON.parse(mask(JSON.stringify({ text: `\n${text}` })).text)).toEqual({ text: `\n${masked}` });
  });

  it("masks every line of a YAML block", () => {
    expect(mask(`secret: >-\n  ${random(40)}\n  ${random(9)}\nport: 1`).text).toBe(
      "secret: >-\n  [masked:secret]\n  [masked:secret]\nport: 1",
    );
  });

  it.each(HARMLESS)("leaves %j alone", (text) => {
    expect(mask(text)).toEqual({ text, found: [] });
    expect(mask(JSON.stringify(text)).found).toEqual([]);
  });
});

describe("private keys", () => {
  it.each([
    ["whole", pem],
    ["with CRLF", pem.replaceAll("\n", "\r\n")],
    ["added in a diff", pemLines.map((line) => `+${line}`).join("\n")],
    ["removed in a diff", pemLines.map((line) => `-${line}`).join("\n")],
    ["in JSON", JSON.stringify({ private_key: pem })],
    ["in JSON in JSON", JSON.stringify(JSON.stringify({ key: pem }))],
    ["in string literals", pemLines.map((line) => `  "${line}\\n" +`).join("\n")],
    ["on one line", pemLines.join(" ")],
    ["with line numbers", pemLines.map((line, nth) => `${nth + 1} | ${line}`).join("\n")],
    ["encrypted", [pemLines[0], "Proc-Type: 4,ENCRYPTED", "", ...pemLines.slice(1)].join("\n")],
    ["without its end", pemLines.slice(0, 5).join("\n")],
    ["without its beginning", pemLines.slice(-5).join("\n")],
  ])("masks a key %s and keeps the lines around it", (_, key) => {
    const text = `before\n${key}\n\nwhat follows`;
    const { text: masked, found } = mask(text);
    expect(found).toEqual([{ kind: "private-key", count: 1 }]);
    expect(pemLines.slice(1, -1).filter((line) => line.length > 4 && masked.includes(line.slice(-12)))).toEqual([]);
    expect(masked.split("\n")).toHaveLength(text.split("\n").length);
    expect(masked).toMatch(/^before\n.*what follows$/s);
  });
});

describe("secrets that we hold", () => {
  it("masks their values, plain, escaped or encoded", () => {
    const value = 'odd"va/lue 42';
    const masker = createMasker({ MY_SERVICE_TOKEN: value, DATABASE_URL: "mysql://a:in-the-url@db" }, ["extra-one"]);
    const text = [value, JSON.stringify(value), encodeURIComponent(value), "in-the-url", "extra-one"].join(" ");
    expect(masker(text).text.replaceAll("[masked:known-secret]", "§")).toBe('§ "§" § § §');
  });

  it("ignores trivial values, paths and settings", () => {
    const env = {
      USE_TOKEN: "true",
      HAS_KEY: "1",
      DB_PASSWORD: "postgres",
      PWD: "/home/me/project1",
      SSH_AUTH_SOCK: "/tmp/ssh-1/agent.2",
      GOOGLE_APPLICATION_CREDENTIALS: "/etc/service-account.json",
      MAX_OUTPUT_TOKENS: "32000-ish",
      GIT_AUTHOR_NAME: "Some Body",
      GIT_CONFIG_KEY_0: "safe.directory",
      UNSET_KEY: undefined,
    };
    expect(createMasker(env)(Object.values(env).join(" ")).found).toEqual([]);
  });
});

describe("on any text", () => {
  const pieces = [...KEYS.map(([, key]) => key), ...pemLines.slice(0, 3), pemLines.at(-1)!, "held-secret-1"];
  const syntax = [
    "password",
    "API_KEY",
    "token",
    "=",
    ": ",
    '"',
    "'",
    "`",
    "\\",
    "\n",
    " ",
    "://u:",
    "@h",
    "Bearer ",
    "hunter2",
    ",",
    "}",
  ];
  const piece = fc.oneof(
    fc.constantFrom(...pieces),
    { weight: 6, arbitrary: fc.constantFrom(...syntax) },
    fc.string({ maxLength: 4 }),
  );
  const texts = fc.array(piece, { maxLength: 16, size: "max" }).map((parts) => parts.join(""));
  const masker = createMasker({ A_TOKEN: "held-secret-1" });
  const settings = { seed: 4, numRuns: 1500 };

  it("is idempotent and keeps the number of lines", () => {
    const holds = fc.property(texts, (text) => {
      const once = masker(text).text;
      expect(masker(once)).toEqual({ text: once, found: [] });
      expect(once.split("\n")).toHaveLength(text.split("\n").length);
    });
    fc.assert(holds, settings);
  });

  it("keeps JSON valid and its shape whole", () => {
    const holds = fc.property(texts, texts, texts, (text, password, last) => {
      const parsed = JSON.parse(masker(JSON.stringify({ text, password, token: 12345678, list: [text, last] })).text);
      const string = expect.any(String);
      expect(parsed).toEqual({ text: string, password: string, token: 12345678, list: [string, string] });
    });
    fc.assert(holds, settings);
  });

  it("changes nothing in prose", () => {
    fc.assert(
      fc.property(fc.lorem({ mode: "sentences" }), (text) => void expect(masker(text).text).toBe(text)),
      { seed: 4 },
    );
  });
});
