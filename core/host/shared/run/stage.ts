// An arm for a client whose runs load rule files and nothing else. They go into the one file that it reads at the start.
import { basename, dirname, SEPARATOR } from "@std/path";
import { attempt } from "../../../base/errors.ts";
import { sha256 } from "../../../base/hash.ts";
import { readExact } from "../../../base/store/files.ts";
import { displayPath, isInside, realPath, userPath } from "../../../base/store/paths.ts";
import { plainText } from "../../../base/text.ts";
import type { Arrival, Runner, Target } from "../../client.ts";
import { isProse } from "../../harness/piece.ts";

const MAX_HOPS = 5;

function isRuleFile({ path }: Target): boolean {
  return isProse(path) && basename(path) !== "SKILL.md";
}

/** `importsOf` gives the paths that a text imports, as they are written. Their text takes their place. */
export function stageInto(name: string, importsOf: (text: string) => string[] = () => []): Runner["stageHarness"] {
  return (rootDir, targets, retrieval, personal) => {
    const texts = new Map(targets.map(({ path, text }) => [realPath(path), text]));
    const [imported, withheld] = [new Set<string>(), new Set<string>()];
    const expand = (text: string, chain: string[]): string => {
      const imports = new Set(chain.length > MAX_HOPS ? [] : importsOf(text));
      return plainText(text).replace(/(?<!\S)@(\S+)/g, (word, written) => {
        const path = imports.has(written) && attempt(() => realPath(userPath(dirname(chain[0]!), written)));
        if (!path || chain.includes(path)) return word;
        if (!texts.has(path) && !isInside(realPath(rootDir), path)) return word;
        if (!texts.has(path) && !personal?.tested.includes(written) && personal?.isPersonal(path)) {
          withheld.add(path);
          return word;
        }
        const inner = texts.has(path) ? texts.get(path) : attempt(() => readExact(path));
        if (typeof inner !== "string") return word;
        imported.add(path);
        return expand(inner, [path, ...chain]);
      });
    };
    const depth = (path: string): number => path.split(SEPARATOR).length;
    const own = [...new Set(targets.filter(isRuleFile).map(({ path }) => realPath(path)))]
      .sort((a, b) => depth(a) - depth(b)).filter((path) => texts.get(path)?.trim())
      .flatMap((path) => imported.has(path) ? [] : { path, text: expand(texts.get(path)!, [path]) })
      .filter(({ path }, at) => at === 0 || !imported.has(path));
    const files = own.length === 0 ? [] : [{ path: name, text: own.map(({ text }) => text).join("\n\n") }];

    const named = (path: string): string =>
      displayPath(rootDir, targets.find((target) => realPath(target.path) === path)?.path ?? path);
    const others = targets.filter((target) => !isRuleFile(target));
    const arrivals = [
      ...[...new Set([...own.map(({ path }) => path), ...imported])]
        .map((path): Arrival => ({ kind: "instructions", source: named(path), path: name })),
      // No run shows these, so none is paid for.
      ...[...others.map(({ path }) => displayPath(rootDir, path)), ...retrieval ? ["the context gate"] : []]
        .map((source): Arrival => ({ kind: "hook", source, events: [] })),
    ];
    const hash = sha256(JSON.stringify([files, others.map(({ text }) => text), retrieval]));
    return { files, hash, visibleHash: hash, programs: [], tools: [], arrivals, withheld: withheld.size };
  };
}
