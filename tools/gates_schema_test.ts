import { assert, assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { Ajv } from "ajv";
import { GateConfig, settingsOf, TRACE } from "../gates/kit/config.ts";
import { GATES } from "../gates/registry.ts";
import { gatesSchema } from "./gates_schema.ts";

const SECTIONS = [...GATES, TRACE];
const fits = new Ajv({ keywords: ["allowComments", "allowTrailingCommas"], allowUnionTypes: true })
  .compile(gatesSchema());

async function isRead(sections) {
  const config = new GateConfig([{ path: "file", project: null, text: "", sections, fault: null }]);
  const named = SECTIONS.filter(({ name }) => name in sections);
  const resolved = await Promise.all(named.map((section) => config.resolve(section)));
  return config.strays.length === 0 && resolved.every(({ faults }) => faults.length === 0);
}

const run = ["make", "test"];
const VALUES = [
  ...[null, true, -1, 0, 1, 1.5, 9, 10, 499, 500, 10_000, 10_001, 86_400, 86_401],
  ...["", "word", "warn", "-x", "a b", "é", "x".repeat(501)],
  ...[[], [""], ["word"], ["syntax"], [65], [-1], [0x110000], [run], [[1]], [{}]],
  ...[{}, { tests: ["word"] }, { verified: ["word"] }, { other: ["word"] }, { tests: [" "] }, { tests: "word" }],
  ...[{ run }, { run: [] }, { run, files: ["*.ts"] }, { run, files: [""] }, { run, other: 1 }].map((one) => [one]),
  ...[0, 300, 301].map((seconds) => [{ run, timeout_seconds: seconds }]),
  ...[[{ agent: "a", paths: ["b"] }], [{ agent: "a" }]],
];

it("the gates' schema and the config reader agree on every setting", async () => {
  const configs = [
    { $schema: "./schema.json" },
    { "no-such-gate": {} },
    ...SECTIONS.flatMap((section) =>
      [
        {},
        [],
        { no_such_key: 1 },
        ...Object.entries(settingsOf(section)).flatMap(([key, setting]) =>
          [setting.default, ...VALUES].map((value) => ({ [key]: value }))
        ),
      ].map((given) => ({ [section.name]: given }))
    ),
  ];
  const differing = [];
  for (const config of configs) if (fits(config) !== await isRead(config)) differing.push(JSON.stringify(config));
  assertEquals(differing, []);
  assert(fits(configs[0]) && !fits(configs[1]));
});
