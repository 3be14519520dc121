// What a line of English asks of code, when all of it is common advice that a linter can check.
import { wordSet } from "../../../base/prose/words.ts";
import { GO, PYTHON, SCRIPT, type Setting, TYPESCRIPT } from "./config.ts";

/** Any one of `rules` enforces it, when that has `value`. */
export interface Claim {
  rules: string[];
  /** A negated claim asks for any other value. */
  value: Setting["value"];
  negated: boolean;
  language: RegExp | null;
}

/** A phrase, its language, and the rules that ban it. */
const BANNED: [string, RegExp | null, string][] = [
  ["implicit any", TYPESCRIPT, "noImplicitAny"],
  [
    "(?:explicit |as )?`any`(?: types?)?|explicit any|any types?|any(?= *(?:[.,]|$))",
    TYPESCRIPT,
    "no-explicit-any noExplicitAny",
  ],
  ["non null assertions?(?: operator)?", TYPESCRIPT, "no-non-null-assertion noNonNullAssertion"],
  ["@?ts ignore(?: comments)?", TYPESCRIPT, "ban-ts-comment noTsIgnore"],
  ["(?:floating|unhandled) promises", TYPESCRIPT, "no-floating-promises noFloatingPromises"],
  ["namespaces", TYPESCRIPT, "no-namespace noNamespace"],
  ["enums?", TYPESCRIPT, "noEnum erasableSyntaxOnly"],
  ["var", SCRIPT, "no-var noVar"],
  ["console\\.log", SCRIPT, "console.log noConsoleLog"],
  ["console", SCRIPT, "no-console noConsole"],
  ["debugger", SCRIPT, "no-debugger noDebugger"],
  ["eval", null, "no-eval noGlobalEval S307"],
  ["==|loose equality", SCRIPT, "eqeqeq"],
  ["default exports?|export default", SCRIPT, "no-default-export noDefaultExport"],
  ["`require`|commonjs", TYPESCRIPT, "no-require-imports noCommonJs"],
  ["nested ternar(?:y|ies)(?: operators| expressions)?", SCRIPT, "no-nested-ternary noNestedTernary"],
  ["string concatenation", SCRIPT, "prefer-template useTemplate"],
  ["empty catch(?: blocks?)?", SCRIPT, "no-empty noEmptyBlockStatements"],
  ["(?:circular|cyclic) imports|import cycles", SCRIPT, "no-cycle noImportCycles"],
  ["focused tests|(?:it|test|describe)?\\.only", SCRIPT, "no-focused-tests no-only-tests noFocusedTests"],
  ["unused imports", null, "no-unused-vars no-unused-imports noUnusedImports noUnusedLocals F401"],
  ["unused (?:variables|vars|locals)", null, "no-unused-vars noUnusedVariables noUnusedLocals F841 unused"],
  ["print", PYTHON, "T201"],
  ["bare except(?: clauses?| blocks?)?", PYTHON, "E722"],
  ["(?:wildcard|star) imports", PYTHON, "F403"],
  ["mutable default (?:arguments?|args|values)", PYTHON, "B006"],
  ["os\\.path", PYTHON, "PTH118"],
  ["commented out code", PYTHON, "ERA001"],
  ["naked returns", GO, "nakedret"],
  ["init functions?|`init`", GO, "gochecknoinits"],
  ["global variables|globals", GO, "gochecknoglobals"],
  ["ignore (?:returned )?errors|unchecked errors", GO, "errcheck"],
];

/** A phrase, its language, and the rules that demand it. */
const DEMANDED: [string, RegExp | null, string][] = [
  ["strict null checks", TYPESCRIPT, "strictNullChecks"],
  ["strict equality|===|triple equals", SCRIPT, "eqeqeq"],
  ["strict (?:mode|typing|type checking|typescript)|strictly typed|strict(?: , true)?", TYPESCRIPT, "strict"],
  [
    "type(?: only)? imports|import type(?: for (?:type(?: only)? imports|types))?",
    TYPESCRIPT,
    "consistent-type-imports useImportType verbatimModuleSyntax",
  ],
  ["explicit return types", TYPESCRIPT, "explicit-function-return-type useExplicitType"],
  [
    "node (?:prefix(?:es)?|protocol)(?: for (?:node(?:\\.js)? )?built ?ins?(?: modules| imports)?)?",
    SCRIPT,
    "prefer-node-protocol useNodejsImportProtocol",
  ],
  ["const (?:or|and|,) let", SCRIPT, "no-var noVar"],
  ["const (?:over|instead of|rather than) let|const(?: by default)?", SCRIPT, "prefer-const useConst"],
  ["named exports", SCRIPT, "no-default-export noDefaultExport"],
  ["template (?:literals|strings)", SCRIPT, "prefer-template useTemplate"],
  ["(?:curly )?braces(?: for (?:all )?control (?:flow|statements|structures))?", SCRIPT, "curly useBlockStatements"],
  ["optional chaining", SCRIPT, "prefer-optional-chain useOptionalChain"],
  ["rules of hooks", SCRIPT, "rules-of-hooks useHookAtTopLevel"],
  [
    "(?:es)?lint disable comments (?:require|need|must have) an? (?:reason|description)(?: after)?",
    SCRIPT,
    "require-description",
  ],
  ["nolint (?:comments|directives) (?:require|need|must have) an? (?:reason|explanation)", GO, "nolintlint"],
  ["sort(?:ed)? imports|imports sorted", null, "I001 gci goimports"],
  ["f strings", PYTHON, "UP031+UP032"],
  ["pathlib(?:\\.path)?", PYTHON, "PTH118+PTH123"],
  [
    "type (?:hints|annotations)(?: (?:for|on) (?:all |every )?functions?(?: signatures?)?)?",
    PYTHON,
    "ANN001+ANN201+ANN202",
  ],
  ["docstrings (?:for|on) (?:all |every )?public functions?", PYTHON, "D103"],
  ["(?:check|handle) (?:all |every )?(?:returned )?errors?", GO, "errcheck"],
  ["close (?:http )?response bodies", GO, "bodyclose"],
  ["gofmt", GO, "gofmt gofumpt goimports"],
];

/** A phrase, its language, its rule and the value. Without one, the value is the number in the phrase. */
const CHOICES: [string, RegExp | null, string, string?][] = [
  ["single quotes(?: for strings)?", null, "quotes", "single"],
  ["double quotes(?: for strings)?", null, "quotes", "double"],
  ["semi ?colons", SCRIPT, "semi", "always"],
  ["trailing commas", SCRIPT, "commas", "always"],
  ["tabs|tab indentation", null, "indent", "tab"],
  ["\\d spaces?", null, "indent"],
  ["(?:line (?:length|width)|print width)(?: limit)?(?: ,| is| of)? \\d+(?: char(?:acter)?s| columns)?", null, "width"],
  [
    "lines (?:under|to|at|within) \\d+ (?:char(?:acter)?s|columns)|\\d+ (?:char(?:acter)?s?|columns?) (?:lines?(?: length| limit| width)?|per line)",
    null,
    "width",
  ],
  [
    "(?:test |code )?coverage(?: goals?| target| threshold)?(?: ,| is| of)?(?: at least| minimum)? \\d+%(?: minimum)?(?: across lines , functions , branches , and statements)?",
    SCRIPT,
    "coverage",
  ],
  ["(?:maintain )?(?:at least |minimum )?\\d+% (?:test |code )?coverage", SCRIPT, "coverage"],
  [
    "interfaces? (?:over|instead of|rather than) types?(?: aliases)?",
    TYPESCRIPT,
    "consistent-type-definitions",
    "interface",
  ],
  [
    "types?(?: aliases)? (?:over|instead of|rather than) interfaces?",
    TYPESCRIPT,
    "consistent-type-definitions",
    "type",
  ],
];

const NEGATIVE =
  "never(?: ever)?(?: use)?|(?:do not|don't|must not)(?: use)?|avoid|no|not|without|omit|remove|instead of|rather than|over";
const POSITIVE = "always|use|prefer|keep|enable|enforce|follow";
const FILLER = wordSet(
  `, a an the and or with for in of is are be must should all only code codebase files project using
  write leave add enabled on statements statement calls keyword max maximum limit indent indents indentation format
  formatted instead commit typescript ts javascript js python go anywhere ever production committed required`,
);
/** A label, or a remark in brackets, that adds nothing. */
const NOISE = new RegExp(
  "^\\W*(?:types?|typing|type safety|typescript|python|go|imports|exports|formatting|style|code style|quotes|strings|" +
    "indentation|linting|logging|variables|errors|important)\\W*:|\\(?\\b(?:enforced|checked) by \\w+\\)?|where appropriate",
  "g",
);

const phrases = [
  ...CHOICES.map(([phrase, language, rules, value]) => ({ phrase, language, rules, value, wants: null })),
  ...DEMANDED.map(([phrase, language, rules]) => ({ phrase, language, rules, value: true, wants: true })),
  ...BANNED.map(([phrase, language, rules]) => ({ phrase, language, rules, value: true, wants: false })),
].map((row) => ({ ...row, pattern: new RegExp(`(?:${row.phrase})(?= |$)`, "y") }));
const TURN = new RegExp(`(?:(${NEGATIVE})|${POSITIVE}|\\.)(?= |$)`, "y");

/** Lower case, with each mark a word of its own. Backticks stay around the names that are also English words. */
function spaced(text: string): string {
  return text.toLowerCase().replaceAll("\u2019", "'").replace(NOISE, " ").replace(/\(\)|\.\*(?!\*)|\*/g, "")
    .replace(/`(any|require|init)`|`/g, (span, name) => name ? span : "").replace(/node:/g, "node ")
    .replace(/[.;!](?= |$)| \p{Pd} /gu, " . ").replace(/[,:()/]/g, " , ").replace(/[\s\p{Pd}"]+/gu, " ").trim()
    .replace(/ \. use (?:unknown|@ts expect error) instead\b/, "");
}

/** All that a rule asks. Null when any word of it is not understood, since it may then say more. */
export function claimsOf(text: string): Claim[] | null {
  if (text.length > 300) return null;
  const words = spaced(text);
  const claims: Claim[] = [];
  let [negated, pending] = [false, false];
  for (let at = 0; at < words.length;) {
    const take = (pattern: RegExp): RegExpExecArray | null => {
      pattern.lastIndex = at;
      return pattern.exec(words);
    };
    const row = phrases.find(({ pattern }) => take(pattern));
    const match = take(row?.pattern ?? TURN) ?? take(/\S+/y)!;
    if (row) {
      if (row.wants === negated) return null;
      pending = false;
      const value = row.value ?? Number(/\d+/.exec(match[0]));
      // `A+B` needs both rules.
      for (const rules of row.rules.split("+")) {
        claims.push({ rules: rules.split(" "), value, negated: row.wants === null && negated, language: row.language });
      }
      // In "no semicolons, single quotes" the second is wanted, and in "no semicolons or tabs" it is not.
      if (words.startsWith(" , ", at + match[0].length) && row.wants === null) negated = false;
    } else if (take(TURN)) {
      // "Do not remove x" and "x is not enabled" deny something other than x.
      if (pending && (match[1] || match[0] === ".")) return null;
      if (!pending) negated = pending = match[1] !== undefined;
    } else if (match[0] === "spaces" && (negated || claims.length > 0)) {
      pending = false;
      claims.push({ rules: ["indent"], value: "tab", negated: !negated, language: null });
    } else if (!FILLER.has(match[0])) return null;
    at += match[0].length + 1;
  }
  // "Tabs: 2 spaces" names two values, and means one.
  const wanted = claims.filter(({ negated }) => !negated);
  const torn = wanted.some((one) =>
    wanted.some(({ rules, value }) => rules[0] === one.rules[0] && value !== one.value)
  );
  return claims.length > 0 && !pending && !torn ? claims : null;
}

export function agrees({ value, negated }: Claim, setting: Setting): boolean {
  return (setting.value === value) !== negated;
}

/** Whether code that obeys the claim fails the setting. A shorter line passes a longer limit. */
export function clashes(claim: Claim, setting: Setting): boolean {
  if (claim.value === true || agrees(claim, setting)) return false;
  if (claim.rules[0] === "coverage") return Number(claim.value) < Number(setting.value);
  return claim.rules[0] !== "width" || Number(claim.value) > Number(setting.value);
}
