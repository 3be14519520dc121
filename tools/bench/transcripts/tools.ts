import { Dice } from "./dice.ts";
import type { SessionFile } from "./session_file.ts";

/** Lines are filled ahead, since filling each as it is written would take most of the time. */
function linesFrom(templates: readonly string[]): string[] {
  const dice = new Dice(1, 0);
  return Array.from({ length: 4000 }, () => dice.fill(dice.pick(templates)));
}

const CODE = linesFrom([
  "export function {v}_{n}(source: string, most = {d}) {",
  '  const {n} = await table.find("{n} where key = ?", [{d}]);',
  "  if ({n} === null) throw new RangeError(`no such {n}`);",
  "  // never {v} a {n} again here: {f} does",
  '\treturn {n}.split(/\\W+/).join("-").padEnd({d});',
  'import * as {n} from "../{f}";',
  "}",
]);

const LOG = linesFrom([
  " \u001b[32m\u2713\u001b[0m {f}: can {v} a {n} ({d} ms)",
  "{f}({d}): '{n}' is declared and not read",
  'DEBUG {n}/{v} code=200 size={d} route="/v1/{n}"',
  'FAILED {f} \u2014 wanted "{n}", got "{n}"',
]);

/** Output that only quotes the client's markers. */
const LOOKALIKE = 'const refusal = "The user doesn\'t want to proceed with this tool use";\n' +
  '{"type":"queue-operation","operation":"enqueue","content":"never again"}\n';

function textFrom(dice: Dice, lines: readonly string[], least: number, most: number): string {
  let text = dice.pick(lines);
  for (const size = dice.spread(least, most); text.length < size;) text += `\n${dice.pick(lines)}`;
  return text;
}

/** Adds a call and its result, with the mix of tools and sizes of a coding session. */
export function useTool(file: SessionFile, dice: Dice): void {
  const filePath = dice.fill(`${file.common.cwd}/{f}`);
  const roll = dice.roll();
  if (roll < 0.4) {
    const content = (dice.chance(0.004) ? LOOKALIKE : "") + textFrom(dice, CODE, 800, 60_000);
    const numbered = content.split("\n").map((line, index) => `${index + 1}\u2192${line}`).join("\n");
    file.tool("Read", { file_path: filePath }, numbered, { type: "text", file: { filePath, content } });
  } else if (roll < 0.7) {
    const stdout = textFrom(dice, LOG, 100, 30_000);
    const command = dice.fill(
      dice.pick(["npm test -- {n}", "git log {f}", "git status", "npm run lint", "ls src/{n}"]),
    );
    file.tool("Bash", { command }, stdout, { stdout, stderr: "", interrupted: false }, dice.chance(0.08));
  } else if (roll < 0.8) {
    const content = textFrom(dice, LOG, 200, 8000);
    file.tool("Grep", { pattern: dice.fill("{n}") }, content, { mode: "content", content });
  } else if (roll < 0.997) {
    const [oldString, newString] = [textFrom(dice, CODE, 60, 900), textFrom(dice, CODE, 60, 1500)];
    const input = { file_path: filePath, old_string: oldString, new_string: newString };
    const originalFile = textFrom(dice, CODE, 1000, 30_000);
    file.tool("Edit", input, `Updated ${filePath}.`, { filePath, oldString, newString, originalFile });
  } else {
    const data = dice.hex(1000).repeat(dice.int(130, 530));
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data } };
    file.tool("Read", { file_path: `${file.common.cwd}/screen.png` }, [image], {
      type: "image",
      file: { base64: data },
    });
  }
}
