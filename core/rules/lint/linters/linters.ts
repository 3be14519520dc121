// Finds a repository's linters, and says what they ask of the files in a folder.
import { messageOf } from "../../../base/errors.ts";
import { memoized } from "../../../base/memo.ts";
import { hostGlob } from "../../../host/glob.ts";
import type { LintInput } from "../check.ts";
import type { Repository } from "../project/repository.ts";
import { Config, type Linter, type Setting } from "./config.ts";
import { eslint, oxlint } from "./eslint.ts";
import { golangci } from "./golangci.ts";
import { biome, prettier, tsconfig, vitest } from "./javascript.ts";
import { ruff } from "./ruff.ts";

type Reader = (config: Config) => Linter | null | Promise<Linter>;

/** Each tool's files, with what a file that has other uses must hold. In one folder, the earlier row wins. */
const TOOLS: [string, RegExp, Reader, RegExp?][] = [
  ["ESLint", /^eslint\.config\.[cm]?[jt]s$/, eslint],
  ["ESLint", /^\.eslintrc(?:\.(?:c?js|json|ya?ml))?$/, eslint],
  ["ESLint", /^package\.json$/, eslint, /"eslintConfig"/],
  ["oxlint", /^(?:\.oxlintrc\.jsonc?|oxlint\.config\.ts)$/, oxlint],
  ["Biome", /^biome\.jsonc?$/, biome],
  ["Prettier", /^package\.json$/, prettier, /"prettier"\s*:\s*\{/],
  ["Prettier", /^(?:\.prettierrc(?:\.(?:[cm]?[jt]s|json|ya?ml|toml))?|prettier\.config\.[cm]?[jt]s)$/, prettier],
  ["oxfmt", /^\.oxfmtrc\.jsonc?$/, prettier],
  ["TypeScript", /^tsconfig\.json$/, tsconfig],
  ["Vitest", /^vitest\.config\.[cm]?[jt]s$/, vitest, /\bthresholds\b/],
  ["Ruff", /^\.?ruff\.toml$/, ruff],
  ["Ruff", /^pyproject\.toml$/, ruff, /^\s*\[tool\.ruff/m],
  ["golangci-lint", /^\.golangci\.(?:ya?ml|toml|json)$/, golangci],
];
const MAY_BE_CONFIG = /lint|biome|prettier|oxfmt|tsconfig|vitest|ruff|golangci|package\.json$|pyproject/;
/** Files of other projects, which have configs of their own. */
const FOREIGN = /(?:^|\/)(?:node_modules|vendor|third_party|_*fixtures?_*|testdata|templates?[\w-]*)\//;
const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|rb|java|kt|swift|cs|php|c|cc|cpp|zig|dart|exs?|scala)$/;
const TEST = /(?:^|\/)(?:_*tests?_*|specs?|e2e)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*$/;
const MOST_FILES = 1000;

type ToolSetting = Setting & { tool: string };

/** The files that a line of advice is about. */
export interface Scope {
  /** From the top of the repository, with its slash. */
  folder: string;
  language: RegExp | null;
  tests: boolean;
  /** The globs of its file's `paths:`, if it has any. */
  paths: readonly string[];
}

export interface Evidence {
  setting: ToolSetting;
  /** The files of the scope for which it does not hold, tests last. */
  exempt: string[];
  /** It was seen to hold for every file. */
  everywhere: boolean;
}

export class Linters {
  /** Every setting that bans something, for any file. */
  readonly banning: Setting[];
  private readonly scopes = new Map<string, string[]>();
  /** For each tool, the config of a folder or else the nearest one above it. */
  private readonly nearest = memoized((folder: string): Map<string, Linter> =>
    new Map([...folder ? this.above(folder) : [], ...this.byFolder.get(folder) ?? []])
  );

  private constructor(private readonly code: string[], private readonly byFolder: Map<string, Map<string, Linter>>) {
    this.banning = [...byFolder.values()].flatMap((tools) => [...tools.values()])
      .flatMap(({ settings }) => settings.filter(({ bans, value }) => value && bans?.length));
  }

  static async read(repository: Repository, skip: LintInput["skip"]): Promise<Linters> {
    const files = repository.files.filter((path) => MAY_BE_CONFIG.test(path) && !FOREIGN.test(path));
    const byFolder = new Map<string, Map<string, Linter>>();
    for (const [tool, name, reader, key] of TOOLS) {
      for (const file of files) {
        const folder = file.slice(0, file.lastIndexOf("/") + 1);
        if (!name.test(file.slice(folder.length)) || byFolder.get(folder)?.has(tool)) continue;
        if (key && !key.test(repository.text(file) ?? "")) continue;
        let linter: Linter | null;
        try {
          linter = await reader(await Config.read(repository, file));
        } catch (error) {
          const cause = messageOf(error).split("\n", 1)[0]!.replace(/[.:]$/, "");
          skip("enforced", `No rule was compared with ${file}: ${cause}.`);
          // It still hides the config of a folder above.
          linter = { reads: CODE, ignores: () => false, settings: [] };
        }
        if (linter) byFolder.set(folder, (byFolder.get(folder) ?? new Map()).set(tool, linter));
      }
    }
    const code = byFolder.size === 0 ? [] : repository.files.filter((path) => CODE.test(path) && !FOREIGN.test(path));
    return new Linters(code.filter((path) => !/(?:^|\/)\.|\.config\.\w+$|\.d\.ts$/.test(path)), byFolder);
  }

  private above(path: string): Map<string, Linter> {
    return this.nearest(path.slice(0, path.lastIndexOf("/", path.length - 2) + 1));
  }

  private filesOf({ folder, language, tests, paths }: Scope): string[] {
    const key = `${folder} ${language} ${tests} ${paths}`;
    if (!this.scopes.has(key)) {
      let files = this.code.filter((path) => path.startsWith(folder) && (language?.test(path) ?? true));
      if (tests) files = files.filter((path) => TEST.test(path));
      // With no code yet, the question is what the first file would be held to.
      if (!this.code.some((path) => path.startsWith(folder))) {
        files = ["ts", "py", "go"].map((type) => `${folder}src/a${tests ? ".test" : ""}.${type}`)
          .filter((path) => language?.test(path) ?? true)
          .filter((path) => [...this.above(path).values()].some(({ reads }) => reads.test(path)));
      }
      const globs = paths.map((glob) => hostGlob(glob.includes("/") ? folder + glob : `**/${glob}`));
      if (globs.length > 0) files = files.filter((path) => globs.some((glob) => glob(path)));
      this.scopes.set(key, files);
    }
    return this.scopes.get(key)!;
  }

  /** The settings in force for a file. Null when it is left out on purpose, as generated code is. */
  private inForce(path: string, rules: readonly string[]): ToolSetting[] | null {
    const tools = [...this.above(path)].filter(([, { reads }]) => reads.test(path));
    const active = tools.filter(([, { ignores }]) => !ignores(path));
    const found = active.flatMap(([tool, { settings }]) =>
      rules.flatMap((name) => {
        const last = settings.findLast(({ rule, applies }) =>
          (typeof rule === "string" ? rule === name : rule.test(name)) && (applies?.(path) ?? true)
        );
        return last?.value ? [{ ...last, tool }] : [];
      })
    );
    const isLeftOut = found.length === 0 && tools.some(([tool, { ignores }]) => tool !== "TypeScript" && ignores(path));
    return isLeftOut ? null : found;
  }

  /** A setting of one of these rules that passes the test, for at least this share of the files of a scope. */
  find(scope: Scope, rules: readonly string[], test: (setting: Setting) => boolean, share = 0.8): Evidence | null {
    const all = this.filesOf(scope);
    const step = Math.ceil(all.length / MOST_FILES);
    const files = all.filter((_, at) => at % step === 0).flatMap((path) => {
      const settings = this.inForce(path, rules);
      return settings ? [{ path, setting: settings.find(test) }] : [];
    });
    // Tests are often let off a rule that holds for the product.
    const product = files.filter(({ path }) => !TEST.test(path));
    const counted = product.length > 0 ? product : files;
    const configured = counted.filter(({ setting }) => setting);
    if (configured.length === 0 || configured.length < counted.length * share) return null;
    const exempt = [...new Set([...counted, ...files])].filter(({ setting }) => !setting).map(({ path }) => path);
    const everywhere = files.length === all.length && exempt.length === 0;
    return { setting: configured[configured.length >> 1]!.setting!, exempt, everywhere };
  }
}

export function cite({ tool, label, file, line }: ToolSetting): string {
  return `${tool} (${label}, ${file}:${line})`;
}
