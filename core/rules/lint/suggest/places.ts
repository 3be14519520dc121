// Where moved text can go and still be found.
import { basename, dirname, join } from "@std/path";
import { entriesOf, kindOf } from "../../../base/store/folders.ts";
import { realPath } from "../../../base/store/paths.ts";
import { slug } from "../../../base/text.ts";
import { textOrNote } from "../../../host/harness/piece.ts";
import { loadedAs } from "../../../host/harness/views.ts";
import { host } from "../../../host/registry.ts";
import { listingTokens } from "../../../host/tokens.ts";
import type { LintInput } from "../check.ts";
import type { Document } from "../markdown/document.ts";
import { route } from "./links.ts";
import type { Reason } from "./needs.ts";

interface Place {
  /** Absolute. */
  path: string;
  /** For a person: "a skill". */
  what: string;
  head?: string;
  /** The line that leads to it, unless the host finds it alone. */
  pointer?: string;
  /** What it adds to every request. */
  tokens?: number;
}

const OTHER_HOSTS = ["AGENTS.md", "GEMINI.md"];
/** With one of these, `docs/` is published, and a page put there would be too. */
const SITE =
  /(?:^|\/)(?:mkdocs\.ya?ml|\.vitepress\/|docusaurus\.config|docs\/(?:conf\.py|_config\.yml|docs\.json|mint\.json|index\.html|book\.toml|package\.json))/;

/** Whether a host other than Claude Code reads the file: by its name, a link, an import, or a line that sends it there. */
function isShared({ piece, folder, text }: Document): boolean {
  const real = realPath(piece.path);
  return OTHER_HOSTS.some((name) => {
    const other = join(folder, name);
    if ([piece.path, real].some((path) => basename(path) === name) || realPath(other) === real) return true;
    const words = textOrNote(other, []) ?? "";
    return text.includes(`@${name}`) || text.includes(`@./${name}`) || words === text ||
      (words.length < 1000 && words.includes(basename(piece.path)));
  });
}

/** Whether a new file can be made there, with no link or file on the way. */
function isFree(path: string): boolean {
  const name = basename(path).toLowerCase();
  const folder = dirname(path);
  const entry = entriesOf(folder)?.some((entry) => entry.name.toLowerCase() === name);
  return entry === undefined ? folder !== path && isFree(folder) : !entry && realPath(folder) === folder;
}

/** Gives out places, each once. */
export class Places {
  readonly #taken = new Set<string>();

  constructor(readonly input: LintInput) {}

  /** The places that would serve, the best first. */
  #candidates(document: Document, { names, when, folder }: Reason): Place[] {
    const { harness: { dir, pieces }, repository, settings, views } = this.input;
    const slugs = names.map((name) => slug(name, 6).slice(0, 60).replace(/-$/, "")).filter(Boolean);
    const options = [...new Set([...slugs, ...[2, 3, 4].map((n) => `${slugs[0] ?? "notes"}-${n}`)])];
    const hasDocs = kindOf(join(dir, "docs")) === "folder" && !repository!.files.some((file) => SITE.test(file));
    const pages = hasDocs ? ["docs/agents", "agent-docs"] : ["agent-docs"];
    const plain = pages.flatMap((pages) => options.map((name) => join(dir, pages, `${name}.md`)))
      .map((path) => ({ path, what: "a page", pointer: `Read \`${route(document.folder, path)}\` ${when}.` }));
    const isForOthers = views.some((view) => !view.host.rulesFolder && loadedAs(view, document.path));
    if (isShared(document) || isForOthers || settings.restrictsLoading) return plain;
    if (folder === undefined) {
      const used = new Set(pieces.map(({ path }) => basename(path.replace(/[\\/]SKILL\.md$/, ""), ".md")));
      const description = `Use ${when}.`;
      const skills = options.filter((name) => !used.has(name) && name.includes("-")).map((name): Place => ({
        path: join(dir, host.skillsFolder, name, "SKILL.md"),
        what: "a skill",
        head: `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n`,
        tokens: listingTokens(name, description),
      }));
      return [...skills, ...plain];
    }
    const head = `---\npaths:\n  - ${JSON.stringify(`${folder}/**`)}\n---\n`;
    const { rulesFolder } = host;
    const rules = options.flatMap((name) =>
      rulesFolder ? { path: join(dir, rulesFolder, `${name}.md`), what: `a rule for ${folder}/`, head } : []
    );
    const hides = ["AGENTS.md", ".claude/AGENTS.md"].some((name) => kindOf(join(dir, folder, name)) !== "missing");
    const beside = { path: join(dir, folder, "CLAUDE.md"), what: "that folder's file" };
    return [...rules, ...hides ? [] : [beside], ...plain];
  }

  /** A new file that git does not ignore, or null. */
  async find(document: Document, need: Reason): Promise<Place | null> {
    const repository = this.input.repository!;
    const free = this.#candidates(document, need).filter(({ path }) => !this.#taken.has(path) && isFree(path));
    const names = free.map(({ path }) => route(repository.top, path));
    const ignored = await repository.untracked(names);
    const place = free.find((_, at) => !ignored.has(names[at]!) && repository.inOtherCase(names[at]!).length === 0);
    if (place) this.#taken.add(place.path);
    return place ?? null;
  }
}
