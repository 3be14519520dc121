// The commands in this table are data. None is run.
import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { analyseShell } from "./analyse.ts";

const WRITES = "open('f', 'w')";

describe("an interpreter's code", () => {
  for (
    const [line, code, file] of [
      [`python3.12 -c "${WRITES}" a.py`, WRITES],
      [`python - a <<< "${WRITES}"`, `${WRITES}\n`],
      [`python manage.py shell -c "${WRITES}"`, WRITES, "manage.py"],
      [`tsx -e "${WRITES}"`, WRITES],
      [`deno eval -p "${WRITES}"`, WRITES],
      [`deno run -A - <<< "${WRITES}"`, `${WRITES}\n`],
      [`python a.py <<< "${WRITES}"`, undefined, "a.py"],
      [`python -m tool a.py <<< "${WRITES}"`],
      ["ruby -C lib a.rb", undefined, "a.rb"],
    ]
  ) {
    it(`is found in ${line}`, () => {
      const { commands: [command], writes } = analyseShell(line, "/");
      assertEquals([command.code?.text, command.codeFile?.text], [code, file]);
      assertEquals(writes.map(({ written }) => written), code ? ["f"] : []);
    });
  }
});
