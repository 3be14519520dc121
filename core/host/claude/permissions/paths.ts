// `Read(...)` and `Edit(...)` rules, which the client reads much as lines of .gitignore, in any letter case.
import { dirname, relative, SEPARATOR } from "@std/path";
import { globReaches } from "../../../base/glob.ts";
import { resolvedPath } from "../../../base/git/checkout.ts";
import { homeDir, isInside } from "../../../base/store/paths.ts";
import { type PermissionRule, strongest } from "./rules.ts";

/** The folder that a pattern starts at, and the rest of it. Null for a relative one. */
function anchorOf(pattern: string, { layer }: PermissionRule, projectDir: string): [string, string] | null {
  if (pattern.startsWith("//")) return ["/", pattern.slice(2)];
  if (pattern.startsWith("~/")) return [homeDir(), pattern.slice(2)];
  return pattern.startsWith("/") ? [layer.scope === "user" ? dirname(layer.path) : projectDir, pattern.slice(1)] : null;
}

function covers(rule: PermissionRule, path: string, projectDir: string): boolean {
  // `Edit` and `Edit(*)` are about that one tool, and not about paths.
  if (rule.content === null || rule.content === "*") return false;
  const pattern = rule.content.replace(/^!/, "");
  const anchor = anchorOf(pattern, rule, projectDir);
  const [base, rest] = anchor ?? [projectDir, pattern];
  const glob = rest.toLowerCase().split("/").filter((name) => name !== "" && name !== ".");
  const isFolder = glob.length > 1 && glob.at(-1) === "**";
  if (isFolder) glob.pop();
  // `src/**` refuses a folder of that name at any depth, but allows only the one at the top.
  const anywhere = anchor === null && glob.length === 1 && !(isFolder && rule.effect === "allow");
  return [base, resolvedPath(base)].some((folder) =>
    isInside(folder, path) &&
    globReaches(anywhere ? ["**", ...glob] : glob, relative(folder, path).toLowerCase().split(SEPARATOR))
  );
}

/** A later `!pattern` of the same list takes a match back. */
function matching(rules: readonly PermissionRule[], path: string, projectDir: string): PermissionRule[] {
  const hits = rules.filter((rule) => covers(rule, path, projectDir));
  return [...Map.groupBy(hits, ({ layer, effect, tool }) => `${effect} ${tool} ${layer.path}`).values()]
    .flatMap((list) => list.slice(list.findLastIndex(({ content }) => content?.startsWith("!")) + 1));
}

/** The rule that decides on reading or changing an absolute path. What may not be read may not be changed. */
export function pathRule(
  rules: readonly PermissionRule[],
  access: "Read" | "Edit",
  path: string,
  projectDir: string,
): PermissionRule | undefined {
  const concerned = rules.filter(({ tool, effect }) => tool === access || (tool === "Read" && effect === "deny"));
  const found = [path, resolvedPath(path)].map((name) => strongest(matching(concerned, name, projectDir)));
  const rule = strongest(found);
  // A link is refused by either of its names, and allowed only by both.
  return rule?.effect === "allow" && found.includes(undefined) ? undefined : rule;
}
