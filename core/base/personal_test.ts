import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { redact } from "./redact.ts";

const PERSONAL = [
  ...["a.b+tag@mail.example.co.uk", "zo\u00eb@example.org", "root@163.example"],
  ...["4111111111111111", "4111 1111 1111 1111", "5555-5555-5555-4444", "3782 822463 10005", "4222222222222"],
  "078-05-1120",
  ...["(415) 555-0132", "415-555-0132", "415.555.0132", "1-800-555-0199", "+1 415 555 0132", "+14155550132"],
  ...["+44 20 7946 0958", "+49 (0)30 1234567", "+33 1 99 00 12 34", "+1 (415) 555-0132"],
];

const IN_CONTEXT = [
  ["Write to a@example.com.", "Write to [redacted]."],
  ["a@example.com:12: wrote this", "[redacted]:12: wrote this"],
  ["4111 1111 1111 1111 12/29", "[redacted] 12/29"],
  ['{"phone_number": "020 7946 0958"}', '{"phone_number": "[redacted]"}'],
  ["SSN: 078051120, call me on 4155550132", "SSN: [redacted], call me on [redacted]"],
];

const HARMLESS = [
  ...["1767225600006", "1767225600000000004", "+1767225600000", "20260101120000", "4111111111111112"],
  ...[
    "2026-01-02 10:11:12 +0200",
    "2026-01-02T10:11:12+02:00",
    "192.168.100.1001",
    "v2.345.678.9012",
    "+3.14159265358",
  ],
  ...["550e8400-e29b-41d4-a716-446655440000", "0.4111111111111111", "512 256 1024", "@@ -212,10 +212,14 @@"],
  ...["git@example.com:me/app.git", "deploy@example.com:/srv", "icon@2x.png", "react@19.0.0-rc.final", "@std/path@1.0"],
];

const personal = (text) => redact(text, { personal: true });

describe("redacting personal data", () => {
  it("takes it out when asked, and only then", () => {
    for (const item of PERSONAL) {
      assertEquals(personal(`it is ${item}, see`), "it is [redacted], see", item);
      assertEquals(redact(item), item);
    }
    for (const [text, expected] of IN_CONTEXT) assertEquals([personal(text), personal(expected)], [expected, expected]);
  });
  it("leaves timestamps, ids, versions and remotes alone", () => {
    for (const text of HARMLESS) assertEquals(personal(text), text);
  });
});
