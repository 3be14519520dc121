import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { redact } from "./redact.ts";

// Put together here, so that no scanner takes this file for a leak.
const body = (length) => "a1B2c3D4e5".repeat(10).slice(0, length);
const pem = (edge) => `-----${edge} RSA ${"PRIVATE"} KEY-----`;

const TOKENS = [
  `sk-ant-api03-${body(40)}`,
  `sk-${body(48)}`,
  `sk_live_${body(24)}`,
  `ghp_${body(36)}`,
  `github_pat_${body(60)}`,
  `glpat-${body(20)}`,
  `xoxb-123-${body(24)}`,
  `AKIA${body(16).toUpperCase()}`,
  `AIza${body(35)}`,
  `npm_${body(36)}`,
  `eyJ${body(20)}.eyJ${body(30)}.${body(43)}`,
  `${pem("BEGIN")}\n${body(64)}\nab==\n${pem("END")}`,
  `${pem("BEGIN")} ${body(64)} ${body(64)}`,
];

const IN_CONTEXT = [
  [`notify --api-key ${body(12)} now`, "notify --api-key [redacted] now"],
  ["curl -s -u bob:swordfish localhost", "curl -s -u bob:[redacted] localhost"],
  ["mysqldump -uroot -pswordfish shop", "mysqldump -uroot -p[redacted] shop"],
  ["DB_PASSWORD=hunter2 npm start", "DB_PASSWORD=[redacted] npm start"],
  [`AWS_SECRET_ACCESS_KEY=${body(40)}`, "AWS_SECRET_ACCESS_KEY=[redacted]"],
  ['{"password": "two words", "user": "a"}', '{"password": "[redacted]", "user": "a"}'],
  [`{\\"api_key\\":\\"${body(12)}\\"}`, '{\\"api_key\\":\\"[redacted]\\"}'],
  [`x-api-key: ${body(12)}`, "x-api-key: [redacted]"],
  [`/v1?access_token=${body(12)}&page=2`, "/v1?access_token=[redacted]&page=2"],
  [`token=${"a1".repeat(600)} end`, "token=[redacted] end"],
  [`Authorization: Bearer ${body(30)}`, "Authorization: Bearer [redacted]"],
  ["Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic [redacted]"],
  ["postgres://app:p@ss@db.example.com/x", "postgres://app:[redacted]@db.example.com/x"],
  ["my password is tr0ub4dor and you printed it", "my password is [redacted] and you printed it"],
  [`https://hooks.slack.com/services/T0/B0/${body(24)}`, "https://hooks.slack.com/services/[redacted]"],
];

const HARMLESS = [
  "serve --key server2024.pem --sort-key modified",
  "mysql -u root -p shop --port=1; mkdir -pv a; curl -u bob:$PASSWORD localhost; docker run -u 1000:1000 a",
  "never print the password or the token in a log",
  "the token: expired, and max_tokens=4096",
  "use Bearer authentication",
  "API_KEY=$API_KEY and token=${TOKEN} and password=<yours>",
  "const token = process.env.TOKEN; secret=readSecret()",
  "the task-management-dashboard-component is at https://example.com:8080/a@b",
  "commit 3f786850e387550fdab836ed7e6dc881de23001b at 1767225600000",
  "if password == null",
];

describe("redact", () => {
  it("takes out a token and nothing around it", () => {
    for (const token of TOKENS) assertEquals(redact(`you pasted (${token}) again`), "you pasted ([redacted]) again");
  });
  it("takes out a value that its context shows to be secret", () => {
    for (const [text, expected] of IN_CONTEXT) assertEquals(redact(text), expected);
  });
  it("leaves talk about secrets alone", () => {
    for (const text of HARMLESS) assertEquals(redact(text), text);
  });
  it("changes nothing the second time", () => {
    const sample = fc.constantFrom(...TOKENS, ...IN_CONTEXT.map(([text]) => text), ...HARMLESS);
    fc.assert(
      fc.property(fc.array(sample), (parts) => {
        const once = redact(parts.join(" . "));
        assertEquals(redact(once), once);
      }),
      { seed: 1 },
    );
  });
});
