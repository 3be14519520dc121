// golangci-lint, versions 1 and 2.
import { type Ban, type Config, GO, type Linter, list, only, type PathTest, table, tables, texts } from "./config.ts";

const STANDARD = /^(?:errcheck|govet|ineffassign|staticcheck|unused)$/;

/** The one name that a forbidigo pattern stands for, if it is that plain. */
function plainName(pattern: string): string | undefined {
  return /^\^?([\w.]+)\$?$/.exec(pattern.replaceAll("\\.", ".").replace(/\(#.*\)\??$|\.\*\$?$/, ""))?.[1];
}

export async function golangci(config: Config): Promise<Linter> {
  const { RE2JS } = await import("re2js");
  const top = table(config.value);
  const [linters, issues] = [table(top, "linters"), table(top, "issues")];
  const options = table(linters.settings ?? top["linters-settings"]);
  const fitting = (patterns: string[]): PathTest => {
    const compiled = patterns.map((pattern) => RE2JS.compile(pattern));
    return (path) => compiled.some((one) => one.matcher(path.slice(config.folder.length)).find());
  };
  const ban = (written: string, name: string | undefined, message: unknown): Ban[] =>
    name ? [{ name, message: texts(message).join(), line: config.lineOf(top, written) }] : [];
  const bans: Record<string, Ban[]> = {
    forbidigo: list(table(options, "forbidigo").forbid).flatMap((entry) => {
      const pattern = texts(table(entry).pattern ?? table(entry).p ?? entry).join();
      return ban(pattern, plainName(pattern), table(entry).msg);
    }),
    // A list for some files, or with exceptions, does not ban a package outright.
    depguard: tables(Object.values(table(options, "depguard", "rules")))
      .filter(({ files, allow }) => !allow && texts(files).every((glob) => glob === "$all" || glob === "!$test"))
      .flatMap(({ deny }) => tables(deny))
      .flatMap(({ pkg, desc }) => ban(`${pkg}`, texts(pkg)[0]?.replace(/\$$/, ""), desc)),
  };
  const named = (names: unknown, on: boolean): Linter["settings"] =>
    texts(names).map((name) => {
      const needsOption = name === "nolintlint" && !table(options, name)["require-explanation"];
      const value = name === "lll" ? Number(table(options, name)["line-length"] ?? 120) : !needsOption;
      return { ...config.setting(top, name, name === "lll" ? "width" : name, on && value), bans: bans[name] };
    });
  const none = linters["disable-all"] || (linters.default ?? "standard") !== "standard";
  const settings = [
    ...none ? [] : [{ ...config.setting(top, "linters", STANDARD, true), label: "its default" }],
    ...named(linters.enable, true),
    ...named(table(top, "formatters").enable, true),
    ...named(linters.disable, false),
    ...tables(table(linters, "exclusions").rules ?? issues["exclude-rules"]).flatMap((one) => {
      const [wanted, spared] = [fitting(texts(one.path ?? "")), fitting(texts(one["path-except"]))];
      return only((path) => wanted(path) && !spared(path), named(one.linters, false));
    }),
  ];
  const skipped = [table(linters, "exclusions").paths, issues["exclude-dirs"], issues["exclude-files"]].flatMap(texts);
  return { reads: GO, ignores: fitting(skipped), settings };
}
