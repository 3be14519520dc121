import type { Check, LintInput } from "../check.ts";
import type { Finding } from "../finding.ts";
import { cutOfEntry } from "../markdown/cuts.ts";
import { type Statement, statementsOf, statesAsFact } from "../markdown/statements.ts";
import { shortCommit } from "../project/history.ts";
import { parseManifest } from "../project/manifests.ts";
import { pathFrom } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";
import { OldSource, wordsInSource } from "../project/source_search.ts";
import { snakeCase, type Use, usesOf } from "./name_uses.ts";

const CODE_ENDINGS = "ts tsx js jsx mjs py go rs java kt swift rb php cs".split(" ");
const DEPLOYMENT = /(?:\.ya?ml|Dockerfile[\w.]*|\.service)$/;
/** Under such a heading, an import shows how to write one. */
const STYLE = /\b(?:style|conventions?|standards?|formatting|import (?:order|guidelines|rules))\b/i;

/** A serializer or a settings library may spell a name otherwise, or add the first word of a variable. */
function spellings(name: string): string[] {
  const snake = snakeCase(name);
  const rest = /^[A-Z]+_\w+_/.test(name) ? [snake.slice(snake.indexOf("_") + 1)] : [];
  return [name.toLowerCase(), ...[snake, ...rest].flatMap((words) => [words, words.replace(/[_-]/g, "")])];
}

/** Every Rust type has these, or gets them from a usual derive. */
const RUST_GIVES =
  /^(?:to_string|to_owned|try_from|try_into|clone_from|clone_into|type_id|borrow_mut|partial_cmp|hash_slice)$/;

/** A Go struct that embeds nothing, or a Rust type that takes no methods from a trait or a macro. */
function isClosedStruct(file: string, text: string, name: string): boolean {
  if (file.endsWith(".go")) {
    const fields = new RegExp(`^type ${name} struct ?\\{([^}]*)`, "m").exec(text)?.[1];
    return fields !== undefined &&
      !fields.split("\n").some((row) => /^\*?[\w.]+(?:\[.*\])?$/.test(row.split(/\/\/|`/)[0]!.trim()));
  }
  const attributes = (text.match(/^#\[[^\]]{0,300}/gm) ?? []).join(" ")
    .replace(/\b(?:derive|cfg|test|Debug|Clone|Copy|Default|Hash|(?:Partial)?(?:Eq|Ord))\b/g, "");
  return file.endsWith(".rs") && new RegExp(`^(?:pub\\S* )?(?:struct|enum) ${name}\\b`, "m").test(text) &&
    !/\w/.test(attributes) && !new RegExp(`\\bfor ${name}\\b|^[\\w:]+!`, "m").test(text);
}

/** The file of a class that has no parent and no dynamic members, so that it has only what the source shows. */
function closedClass(repository: Repository, owner: string): string | undefined {
  const name = owner[0]!.toUpperCase() + owner.slice(1);
  const declared = new RegExp(`^(?:\\w+ )*class ${name}\\s*(?:\\{|:$)`, "m");
  const stems = new Set([owner, snakeCase(owner), snakeCase(owner).replaceAll("_", "-")]);
  return [...stems].flatMap((stem) => CODE_ENDINGS.flatMap((end) => repository.namedInAnyCase(`${stem}.${end}`)))
    .find((file) => {
      const text = repository.text(file) ?? "";
      if (/\.(?:go|rs)$/.test(file)) return isClosedStruct(file, text, name);
      return declared.test(text) && !/__getattr__|new Proxy|__call\b|^@/m.test(text);
    });
}

/** A file of the project, or a module that it declares in `types/`, and that passes on no other. */
function isOwnModule(repository: Repository, folder: string, module: string): boolean {
  const path = /^(?:\.\.?\/|[@~]\/)+(.+?)(?:\.[jt]sx?)?$/.exec(module)?.[1];
  const files = path
    ? [".ts", ".tsx", ".js", "/index.ts"].flatMap((end) => repository.named(path + end))
    : repository.files.filter((file) => file.startsWith(pathFrom(folder, "types") + "/") && file.endsWith(".d.ts"));
  return files.slice(0, 20).map((file) => repository.text(file) ?? "").some((text) =>
    (path || text.includes(`declare module "${module}"`)) && !/export \*|^import ["']/m.test(text) &&
    /\bexport /.test(text)
  );
}

/** Why a name that is in no source file should be in one, as the end of a sentence. */
function whyExpected(
  { name, clue, statement }: Use,
  repository: Repository,
  has: (name: string) => boolean,
): string | null {
  const folder = repository.pathOf(statement.document.folder) ?? "";
  if (clue.by === "owner") {
    // Any library may have a `client` or a `form`: the file must speak of the class by its name.
    const isNamed = statement.document.text.includes(clue.owner[0]!.toUpperCase() + clue.owner.slice(1));
    const file = isNamed && !RUST_GIVES.test(name) && closedClass(repository, clue.owner);
    return file ? `, so the class in ${file} has no such member` : null;
  }
  if (clue.by === "file") {
    const namesakes = repository.named(clue.file);
    const file = namesakes.find((path) => path === pathFrom(folder, clue.file)) ?? (namesakes.length > 0 && clue.file);
    const plain = statement.text.replace(/[*`]|(?<=\w)\([^()]*\)/g, "");
    const [first, second] = [plain.indexOf(name), plain.indexOf(clue.file)];
    const isPlaced = first < second
      ? /^ (?:\w+ ){0,2}(?:in|from) $|^ \($/.test(plain.slice(first + name.length, second))
      : /^(?::| [-\u2013\u2014]| exports| defines) [^.;]*$/.test(plain.slice(second + clue.file.length, first));
    const isNew = /\b(?:add|create|define|write|set|implement|put)\b/i.test(plain);
    return file && isPlaced && !isNew && CODE_ENDINGS.includes(file.split(".").at(-1)!) ? `, not even ${file}` : null;
  }
  if (clue.by === "import") {
    if (statement.headings.some(({ text }) => STYLE.test(text))) return null;
    return isOwnModule(repository, folder, clue.module) ? `, so ${clue.module} has no such export` : null;
  }
  if (clue.by !== "list") return null;
  const others = clue.others.filter(has);
  if (others.length < 2) return null;
  if (clue.flag) {
    const own = parseManifest(repository.text(`${folder}/package.json`))?.name?.split("/").at(-1);
    const isOwn = own && statement.text.split(/[\s`]/).includes(own) && has(clue.flag.slice(2));
    if (!isOwn || others.length < clue.others.length) return null;
  }
  return `, though ${others.slice(0, 2).join(" and ")}, listed with it, are`;
}

/** Every statement that has one of the names. A key in lower case, such as the value of an option, fits any case. */
function findingsOf(statements: readonly Statement[], gone: ReadonlyMap<string, string>): Finding[] {
  return statements.flatMap((statement) => {
    const words = statement.text.match(/[\w-]+/g) ?? [];
    const names = new Map(words.map((word) => [gone.has(word) ? word : word.toLowerCase(), word]));
    return [...names].filter(([key, name]) => gone.has(key) && statesAsFact(statement, name)).map(([key, name]) => ({
      file: statement.document.name,
      line: statement.line,
      kind: "missing-name",
      message: `${name} is in no source file${gone.get(key)}.`,
      remedy: "Write the name that the code has now, or delete what is said of it.",
      fix: cutOfEntry(statement, name) ?? cutOfEntry(statement, `${name}()`),
    }));
  });
}

/** Names of code that no source file has. Absence alone proves nothing, since the name may be a library's. */
async function find({ documents, repository, skip }: LintInput): Promise<Finding[]> {
  const files = documents.map((document) => {
    const statements = statementsOf(document);
    return { document, statements, uses: usesOf(statements) };
  }).filter(({ uses }) => uses.length > 0);
  if (files.length === 0 || !repository) return [];
  const words = files.flatMap(({ uses }) => uses)
    .flatMap(({ name, clue }) => clue.by === "list" && clue.flag ? [name, clue.flag.slice(2)] : [name]);
  const canSearch = repository.inGit && !repository.isSparse;
  const found = canSearch ? await wordsInSource(repository, new Set(words.flatMap(spellings))) : null;
  if (!found) {
    skip("missing-name", "Names are looked for only in a whole git checkout that git can search.");
    return [];
  }
  const has = (name: string): boolean =>
    spellings(name).some((word) => found.has(word)) || repository.namedInAnyCase(name).length > 0;
  const old = new OldSource(repository);
  const findings: Finding[][] = [];
  for (const { document, statements, uses } of files) {
    const absent = uses.filter(({ name }) => !has(name));
    if (absent.length === 0) continue;
    const gone = new Map<string, string>();
    for (const use of absent) {
      const why = whyExpected(use, repository, has);
      if (why) gone.set(use.name, why);
    }
    const path = repository.pathOf(document.path);
    for (const [name, occurrence] of path ? await old.occurrences(path, new Set(absent.map(({ name }) => name))) : []) {
      const isProse = absent.every((use) => use.name !== name || use.clue.by === "prose");
      // A constant that only a deployment file had, such as a capability, is the platform's.
      if (/^[A-Z\d_]+$/.test(name) && DEPLOYMENT.test(occurrence.file)) continue;
      if (isProse && !await old.wasCode(name, occurrence)) continue;
      const commit = await old.removal(name, occurrence);
      const when = commit ? `until commit ${commit}` : `at commit ${shortCommit(occurrence.commit)}`;
      gone.set(name, `. It was in ${occurrence.file} ${when}`);
    }
    findings.push(findingsOf(statements, gone));
  }
  const gap = await old.gap();
  if (gap) skip("missing-name", gap);
  return findings.flat();
}

export const missingNames: Check = {
  kinds: { "missing-name": { summary: "A name of code that no source file has", isFalse: true } },
  find,
};
