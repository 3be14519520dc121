// The names of code that a rule file uses, each with the clue that it is this project's.
import { spansIn } from "../markdown/document.ts";
import { type Statement, statesAsFact } from "../markdown/statements.ts";

const CODE =
  /^(?:[cm]?[jt]sx?|(?:type|java)script|py(?:thon)?|go|rust|rs|java|kotlin|swift|ruby|rb|php|c|cpp|csharp|cs|zig)$/;
const OF_SEVERAL_WORDS = /[a-z]{2}[A-Z][a-z]|[a-z]{3}[A-Z]|[A-Za-z\d]_[A-Za-z]/;
const PLACEHOLDER =
  /(?:^|_)(?:my|your|foo|bar|baz|some|something|thing|example|sample|xxx|xyz|here|case|x|old|new)(?:_|$)|_$/;
const DEFINED =
  /\b(?:const|let|var|val|def|fn|func|fun|function|class|struct|enum|interface|type|trait|as|for)\s+(\w+)|\b(\w+)\s*(?::?=(?!=)|\??:(?!:))|^\s*(?:async\s+)?(\w+)\([^()]*\)[^(){]*\{/g;
/** A function with no body describes one that is elsewhere. */
const SIGNATURE = /^export (?:async )?function (\w+)[(<][^{]*$/;
const IMPORT = /^import (?:type )?\{([^{}]*)\} from ["']([^"']+)["']/;
const CHOICES = /[\s[`](--[a-z][\w-]+)[ =][<[{(]?([a-z][\w-]*(?:[|,][a-z][\w-]*){2,})/g;

type Clue =
  /** Only the history can tell that it was the project's. */
  | { by: "nothing" }
  /** `PostCSS` in a sentence may be a product's name, so the history must show that it was code. */
  | { by: "prose" }
  | { by: "import"; module: string }
  /** `form.mustGet` */
  | { by: "owner"; owner: string }
  /** The line names the file that should have it. */
  | { by: "file"; file: string }
  /** It is listed with others, such as the values of an option or the exports of a module. */
  | { by: "list"; others: string[]; flag?: string };

export interface Use {
  name: string;
  statement: Statement;
  clue: Clue;
}

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase();
}

/** Without strings and comments. */
const bare = (code: string): string => code.replace(/"[^"]*"|'[^']*'|`[^`]*`|(?:\/\/|\/\*|#|^\s*\*).*/g, '""');

function listed(name: string, statement: Statement, all: readonly string[], flag?: string): Use {
  return { name, statement, clue: { by: "list", flag, others: all.filter((other) => other !== name) } };
}

function usesIn(code: string, statement: Statement, file?: string): Use[] {
  return code.split(/\s+/).filter((word) => !/[/\\*$]|^-|^<|_</.test(word)).flatMap((word) =>
    [...word.matchAll(/(?<![\w-])(?:(\w+)(?:\.|::))?([A-Za-z_]\w*)(?![\w-])/g)].flatMap((match): Use[] => {
      const [whole, owner, name] = match as unknown as [string, string | undefined, string];
      const isCalled = word[match.index + whole.length] === "(";
      const isOwn = owner !== undefined && isCalled && word[match.index - 1] !== ".";
      const clue: Clue = isOwn ? { by: "owner", owner } : file && !owner ? { by: "file", file } : { by: "nothing" };
      // What stands before the dot of `cart_test.go` is no name of code.
      const owners: Use[] = owner && isCalled ? [{ name: owner, statement, clue: { by: "nothing" } }] : [];
      return [...owners, { name, statement, clue }];
    })
  );
}

function usesInProse(statement: Statement): Use[] {
  const spans = spansIn(statement.text);
  const files = spans.filter((span) => /^[\w./-]+\.[a-z]{1,5}$/.test(span));
  const file = files.length === 1 ? files[0] : undefined;
  const words = statement.text.replace(/`[^`]*`?/g, " ").replace(/\S*:\/\/\S*|<[^<>]*>/g, " ");
  return [
    ...spans.flatMap((span) =>
      /^\w+(?:\([^()]*\))?$/.test(span) ? usesIn(span.split("(")[0]!, statement, file) : usesIn(bare(span), statement)
    ),
    ...usesIn(words, statement).filter(({ name }) => /^[A-Za-z][a-z]{2,}(?:[A-Z][a-z]{2,})+$/.test(name))
      .map((use): Use => ({ ...use, clue: { by: /^[A-Z]/.test(use.name) ? "prose" : "nothing" } })),
  ];
}

function usesInCode(statement: Statement, signatures: readonly string[]): Use[] {
  const { text } = statement;
  const name = SIGNATURE.exec(text)?.[1];
  if (name) return [listed(name, statement, signatures)];
  const [, names, module] = IMPORT.exec(text) ?? [];
  if (module) return usesIn(names!, statement).map((use) => ({ ...use, clue: { by: "import", module } }));
  return usesIn(bare(text), statement);
}

/** For the statements of one document. */
export function usesOf(statements: readonly Statement[]): Use[] {
  const isCode = ({ fence }: Statement): boolean => fence !== undefined && CODE.test(fence.language);
  const defined = new Set(
    statements.filter(isCode).filter(({ text }) => !SIGNATURE.test(text))
      .flatMap(({ text }) => [...bare(text).matchAll(DEFINED)].map((match) => match[1] ?? match[2] ?? match[3])),
  );
  const signatures = statements.flatMap(({ text }) => SIGNATURE.exec(text)?.[1] ?? []).slice(0, 200);
  return statements.flatMap((statement) => {
    const { text, fence } = statement;
    const choices = [...text.matchAll(CHOICES)].flatMap(([, flag, list]) => {
      const values = list!.split(/[|,]/).slice(0, 20);
      return values.map((name) => listed(name, statement, values, flag));
    });
    const names = isCode(statement) ? usesInCode(statement, signatures) : fence ? [] : usesInProse(statement);
    const real = names.filter(({ name }) =>
      name.length <= 80 && OF_SEVERAL_WORDS.test(name) && !PLACEHOLDER.test(snakeCase(name)) && !defined.has(name)
    );
    return [...choices, ...real].filter(({ name }) => statesAsFact(statement, name));
  });
}
