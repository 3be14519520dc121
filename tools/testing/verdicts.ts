import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import type { Gate, Result } from "../../gates/kit/gate.ts";
import { gateWorld, judge } from "./gate_cases.ts";
import type { Sandbox } from "./sandbox.ts";

export function verdictOf({ refuse, ask }: Result): string {
  return refuse ? "refuses" : ask ? "asks" : "passes";
}

/** One test for each verdict, whose commands stand one on a line (`\n` for a line break). They are never run. */
export function itJudges(gate: Gate, table: Record<string, string>, prepare?: (world: Sandbox) => void): void {
  for (const [verdict, lines] of Object.entries(table)) {
    it(`${verdict} each command of its table`, async () => {
      using world = await gateWorld();
      prepare?.(world);
      const wrong: string[] = [];
      for (const line of lines.trim().split("\n")) {
        const command = line.trim().replaceAll("\\n", "\n");
        const given = verdictOf(await judge(gate, { input: { command } }, world));
        if (given !== verdict) wrong.push(`${given}: ${command}`);
      }
      assertEquals(wrong, []);
    });
  }
}
