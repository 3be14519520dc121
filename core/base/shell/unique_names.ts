// Names that are made to be unique. Only running tells their letters, but not where they lead, so each gets a stand-in.
import { pathsOf } from "./disk.ts";
import { readOptions, valued } from "./options.ts";
import type { Call, Reading } from "./reading.ts";
import type { Dirs } from "./scope.ts";
import { joined, literal, unknown, type Value } from "./value.ts";

/** Stands for a process id, a random number or a field of a date. */
export const SOME_NUMBER = "0";

/** What `mktemp` prints. A directory that it makes is put on the disk. */
export function temporaryPath({ args, env }: Call, dirs: Dirs, reading: Reading): Value {
  const { has, value, operands: [template] } = readOptions(args, valued("-p --suffix"));
  const temporary = env.get("TMPDIR") ?? literal(Deno.env.get("TMPDIR") || "/tmp");
  const given = value("-p", "--tmpdir");
  const folder = given?.text ? [given] : !template || has("-t", "--tmpdir") ? [temporary] : [];
  const name = joined([...folder, template ?? literal("tmp.XXXXXXXXXX")], "/");
  const [path, ...others] = pathsOf(name, dirs);
  if (!path || others.length > 0) return unknown();
  const unique = `${path}${reading.serial()}${value("--suffix")?.text ?? ""}`;
  reading.spend(unique.length * unique.split("/").length);
  if (has("-d", "--directory") && !has("-u", "--dry-run")) reading.disk.makeDir(unique);
  return literal(`${unique}\n`, "");
}

/** What `date` prints, when its format gives only digits and the punctuation of a file name. */
export function dateStamp({ args }: Call): Value {
  const format = args.find(({ text }) => text.startsWith("+"));
  const stamp = format?.known ? format.text.slice(1).replace(/%[sNYymdHMSFTj]/g, SOME_NUMBER) : "";
  return /^\w[\w.:-]*$/.test(stamp) ? literal(`${stamp}\n`, "") : unknown();
}
