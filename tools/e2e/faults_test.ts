// A few of each fault. `deno task faults` tries them all.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { after, before, describe, it } from "@std/testing/bdd";
import { crowd } from "../faults/crowd.ts";
import { fullDisk, readOnly, unprivileged } from "../faults/disk.ts";
import { kills } from "../faults/kills.ts";
import { fileProbes, runProbes } from "../faults/probe.ts";
import { losses, reset, snapshot } from "../faults/snapshot.ts";
import { commandSubjects, gateSubjects } from "../faults/sweep.ts";
import { makeWorld, start } from "../faults/world.ts";
import { aftermath, rehearse } from "../faults/writes.ts";

describe("faults", () => {
  let box, world, writes;
  before(async () => {
    box = await makeWorld();
    world = snapshot(box);
    writes = Object.fromEntries((await rehearse(box)).map((write) => [write.name, write]));
  });
  after(() => box[Symbol.dispose]());
  const holds = async (outcome) => assertEquals((await outcome).problems, []);

  it("are told from a whole store", () => {
    const { before, finished } = writes.case;
    const changed = (name, text) => new Map([...new Map(finished).set(name, text)].filter(([, text]) => text !== null));
    const ledger = ".trimwrit/ledger.jsonl";
    assertEquals([...losses(before, before, finished), ...losses(before, finished, finished)], []);
    for (
      const [name, text, expected] of [
        ["CLAUDE.md", null, "is gone"],
        ["CLAUDE.md", "# No", "neither the old text nor the new"],
        [ledger, "", "lost lines"],
        [ledger, `${before.get(ledger)}{"kind`, "torn line"],
        ["evals/0003-no-medlar/trimwrit.json", null, "lacks trimwrit.json"],
      ]
    ) assertStringIncludes(`${losses(before, changed(name, text), finished)}`, expected);
  });

  it("a kill inside a write loses nothing", async () => {
    for (const name of ["case", "integrate", "history"]) await holds(kills(box, writes[name], 2, 1));
  });

  it("a removal that only reached the ledger can be finished", async () => {
    const { before, finished } = writes.prune;
    reset(box, new Map([...finished, ["CLAUDE.md", before.get("CLAUDE.md")]]));
    box.write({ ".trimwrit-0a1b2c3d.tmp": finished.get("CLAUDE.md") });
    assertEquals(await aftermath(box, writes.prune), []);
  });

  it("a full disk tears no line, and the refusal names the file", async () => {
    for (const name of ["ledger", "history"]) await holds(fullDisk(box, writes[name], [0]));
    await holds(fullDisk(box, writes.prune, [0, 1]));
  });

  it("read-only files and folders are named, and stay whole", async (test) => {
    const wrapper = await unprivileged(box);
    if (wrapper === null) return test.skip("only root can start the program here");
    await holds(readOnly(box, writes.integrate, wrapper));
  });

  it("twenty writers at once are all stored", async () => {
    reset(box, world);
    await holds(crowd(box));
  });

  it("every command, and the gates on every event, answer a bad input with its cause", async () => {
    const events = Map.groupBy(gateSubjects(box), ({ name }) => name.split(" ")[2]);
    const subjects = [...await commandSubjects(), ...[...events.values()].map(([first]) => first)];
    assert(subjects.every(({ probes }) => probes.length > 0));
    await holds(runProbes(box, world, subjects.map(({ probes }, at) => probes[at % probes.length])));
  });

  it("a list where an object belongs is named", async () => {
    const probes = [
      ["lint", ".claude/settings.json"],
      ["check", "evals/0001-no-kumquat/trimwrit.json"],
      ["why", ".claude/trimwrit-gates.json"],
      ["show", ".trimwrit/ledger.jsonl"],
    ].flatMap(([command, name]) => fileProbes(command, { args: [command] }, name, world.get(name)));
    await holds(runProbes(box, world, probes.filter(({ label }) => label.includes("wrongly typed"))));
  });

  it("an empty path does not stand for the whole folder", async () => {
    assertStringIncludes((await start(box, { args: ["rule", "import", ""] })).stderr, "PATH is empty");
  });

  it("a folder where a log belongs is named", async () => {
    reset(box, new Map([[".trimwrit/ledger.jsonl/x", ""]]));
    assertStringIncludes((await start(box, { args: ["show"] })).stderr, "ledger.jsonl");
  });
});
