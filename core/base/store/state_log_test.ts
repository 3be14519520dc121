import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as v from "valibot";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { statOf } from "./paths.ts";
import { StateLog } from "./state_log.ts";

const log = new StateLog("log.jsonl", v.object({ id: v.string(), n: v.number() }), "id");

describe("StateLog", () => {
  it("gives each row as it was last written, and names the damaged lines", () => {
    using box = new Sandbox({ "~/.trimwrit/log.jsonl": '{"id":"a","n":1}\n{"id":"b","n":2}\n{"id":' });
    using _ = shareHome(box);
    log.append([{ id: "a", n: 3 }]);
    const damage = [];
    assertEquals([...log.read(damage).values()], [{ id: "a", n: 3 }, { id: "b", n: 2 }]);
    assertEquals(damage.map(({ line }) => line), [3]);
  });

  it("appends only what is new, and makes no folder for nothing", () => {
    using box = new Sandbox();
    using _ = shareHome(box);
    assertEquals([log.read().size, log.appendNew([]), statOf(box.path("~/.trimwrit"))], [0, 0, null]);
    assertEquals(log.appendNew([{ id: "a", n: 1 }, { id: "a", n: 2 }]), 1);
    assertEquals(log.appendNew([{ id: "a", n: 3 }, { id: "b", n: 4 }]), 1);
    assertEquals([...log.read().values()].map(({ n }) => n), [1, 4]);
  });

  it("does not store a row again whose line has a damaged field", () => {
    using box = new Sandbox({ "~/.trimwrit/log.jsonl": '{"id":"a"}\n' });
    using _ = shareHome(box);
    assertEquals(log.appendNew([{ id: "a", n: 1 }, { id: "b", n: 2 }]), 1);
  });
});
