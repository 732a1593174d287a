// biome-ignore-all lint/suspicious/noTemplateCurlyInString: shell and Terraform syntax
import { describe, expect, it } from "vitest";
import { createMasker } from "../../src/privacy/secrets.js";
import { DELIVERIES, generateSamples, judgeSample } from "./generated-secrets.js";

const mask = createMasker({});
const DJANGO_KEY = "django-insecure-7x!k(2v$q#m9=w^r&4z@t)h8+c_e5*b%n1-yj6u0fp3sdg!la";
const SIGNATURE = "9f3a1c7e5b2d8064".repeat(4);

/** In a frame, § stands for the secret. */
const SECRETS = [
  [".env", "DB_PASSWORD=§", "k(2v$q#m9=w^r&4z;t, h8"],
  [".env.local", "DB_PASSWORD=§ # rotated", "Sunshine8"],
  ["deploy.sh", "export DB_PASSWORD=§", "x7!k(2v$q#m9"],
  ["deploy.sh", ": ${DB_PASSWORD:-§}", "Sunshine8"],
  ["my.cnf", "[client]\npassword = §", "swordfish"],
  ["app.properties", "db.password: §", "a.b(c)9!Zq"],
  ["values.yaml", "db:\n  password: §", "Tr0ub4dor&3, {x"],
  ["values.yaml", "db:\n  password:\n    §", "Sunshine8"],
  ["main.tf", '  password                              = "§"', "Sunshine8"],
  ["vars.tf", 'variable "db_password" {\n  type    = string\n  default = "§"\n}', "Sunshine8"],
  ["settings.py", 'SECRET_KEY = (\n    "§"\n)', DJANGO_KEY],
  ["config.ts", 'export const apiSecret =\n  "§";', "k2v9qm4w7r1z"],
  ["wifi.h", '#define WIFI_PASSWORD "§"', "Sunshine8"],
  ["Makefile", "DB_PASSWORD ?= §", "Sunshine8"],
  ["db.yaml", "kind: Secret\ndata:\n  url: §\ntype: Opaque", btoa("anything at all")],
  ["db.yaml", "stringData:\n  url: §\nkind: Secret", "anything"],
  ["db.go", 'sql.Open("mysql", "app:§@tcp(db:3306)/shop")', "Sun/sh#ine8"],
  ["db.py", 'connect("host=db user=app password=§ dbname=shop")', "Sunshine8"],
  ["Db.cs", 'new SqlConnection("Server=db;Uid=app;Pwd=§;Pooling=true");', "Sunshine8"],
  ["users.sql", "CREATE USER 'app'@'%' IDENTIFIED BY '§';", "Sunshine8"],
  ["users.sql", "CREATE USER app\n  IDENTIFIED BY '§';", "Sunshine8"],
  ["roles.sql", "ALTER ROLE app WITH PASSWORD '§';", "it''s-Sunshine8"],
  ["notes.md", "https://bucket.example/a.zip?X-Amz-Expires=60&X-Amz-Signature=§&b=1", SIGNATURE],
  ["notes.md", "https://store.example/a?sv=2024-11-04&sig=§", "Zk3%2BqT9xW2mV7bN4cR8yL1pD6s%3D"],
];

const HARMLESS = [
  ["app.py", "password = swordfish\nconnect(password=secret2)"],
  [".env", "DB_PASSWORD=\nAPI_KEY=${VAULT_KEY}\nPASSWORD_FILE=/run/secrets/db"],
  ["deploy.sh", 'DB_PASSWORD=$(cat /run/secrets/db)\nPASSWORD="$1"'],
  ["values.yaml", "existingSecret: db-credentials\npassword:\n  minLength: 12"],
  ["map.yaml", `kind: ConfigMap\ndata:\n  banner: ${btoa("Hello there")}`],
  ["main.tf", "  password = var.db_password"],
  ["api.c", '/* the columns identified by "colUsed" */'],
  ["types.py", '{"AWS::IAM::AccessKey": "62d91b17309e76c8", "r": "arn:aws:secretsmanager:*:*:secret:db/main1*"}'],
  ["ssl.py", "CLIENT_AUTH = '1.3.6.1.5.5.7.3.2'"],
];

function maskDelivered(delivery, path, text) {
  const given = DELIVERIES[delivery](path, text);
  return mask(given.text, { path: given.path }).text.replace(/\[masked:[a-z-]+\]/g, "§");
}

describe.each(["file", "diff"])("in a %s", (delivery) => {
  it.each(SECRETS)("masks the value in %s: %j", (path, frame, value) => {
    const text = frame.replace("§", () => value);
    expect(maskDelivered(delivery, path, text)).toBe(DELIVERIES[delivery](path, frame).text);
  });

  it.each(HARMLESS)("leaves %s alone: %j", (path, text) => {
    expect(maskDelivered(delivery, path, text)).toBe(DELIVERIES[delivery](path, text).text);
  });
});

describe("in a patch", () => {
  const patch = (path, hunk) => mask(`--- a/${path}\n+++ b/${path}\n${hunk}`).text;

  it.each([
    ["settings.py", `SECRET_KEY = '${DJANGO_KEY}'`],
    [".env", `SECRET_KEY=${DJANGO_KEY}`],
    ["settings.py", `DATABASE_URL = "postgres://application:7x!k(2v$q9wr4zth8ce5bn1yj6u0fp3sdgla@db/shop"`],
  ])("masks the line of %s that git repeats in a hunk's header, wherever it is cut", (path, line) => {
    for (let length = line.indexOf("7x!") + 8; length <= line.length; length++) {
      expect(patch(path, `@@ -9,2 +9,2 @@ ${line.slice(0, length)}\n-a\n+b\n`)).not.toContain("7x!");
    }
  });

  it("masks the old and the new value below a name that did not change", () => {
    const hunk = "@@ -1,2 +1,2 @@\n - name: DB_PASSWORD\n-  value: Sunshine8\n+  value: Moonshine9\n";
    expect(patch("pod.yaml", hunk)).toContain("-  value: [masked:password]\n+  value: [masked:password]\n");
  });
});

it.each(Object.keys(DELIVERIES))("at most 1%% of generated values leak from a %s", (delivery) => {
  const leaks = generateSamples(7, 2000).filter((sample) => judgeSample(sample, delivery, mask) !== "masked");
  expect(leaks.length).toBeLessThanOrEqual(20);
});
