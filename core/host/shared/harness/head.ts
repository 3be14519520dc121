import { parse } from "@std/yaml";
import * as v from "valibot";
import { attempt } from "../../../base/errors.ts";
import { splitFrontMatter } from "../../../base/markdown.ts";
import { commaList } from "../../../base/text.ts";
import type { Head } from "../../harness/piece.ts";

const Text = v.fallback(v.string(), "");
const Fields = v.object({
  name: Text,
  description: Text,
  when_to_use: Text,
  paths: v.fallback(v.union([v.array(Text), v.pipe(v.string(), v.transform(commaList))]), []),
  "disable-model-invocation": v.fallback(v.union([v.boolean(), v.string()]), false),
});

/** The client's second try: tabs become spaces, and a value such as `a: b` or `*.ts` is quoted. A list's items are not. */
function mended(head: string): string {
  return head.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)).replace(
    /^([\w-]+):[ \t]+(\S.*)/gm,
    (line, key: string, value: string) =>
      /^(["']).*\1$|^[|>][+-]?$/.test(value.trim()) || !/[{}[\]*&#!|>%@`]|: /.test(value)
        ? line
        : `${key}: ${JSON.stringify(value.trim())}`,
  );
}

function yamlFields(head: string): object | null {
  return attempt(() => ({ ...parse(head, { allowDuplicateKeys: true }) as object })) ?? null;
}

function fieldsOf(head: string): object {
  const lines = [...head.matchAll(/^(?!paths:)([\w-]+):(.*)/gm)].map(([, key, value]) => [key, value!.trim()]);
  // The client's parser takes more than ours in a description. `paths:` in a broken header holds nothing back.
  return yamlFields(head) ?? yamlFields(mended(head)) ?? Object.fromEntries(lines);
}

/** Reads text with LF line ends. */
export function readHead(text: string): Head {
  const { head, body } = splitFrontMatter(text);
  const fields = v.parse(Fields, fieldsOf(head));
  return {
    name: fields.name,
    description: fields.description.trim(),
    whenToUse: fields.when_to_use.trim(),
    always: fields.paths.every((glob) => glob === "**" || glob === ""),
    paths: fields.paths.filter(Boolean),
    hidden: String(fields["disable-model-invocation"]) === "true",
    body,
  };
}

/** For a host whose front matter holds nothing back, and is sent with the rest. */
export function readPlainHead(text: string): Head {
  return { ...readHead(text), whenToUse: "", always: true, paths: [], hidden: false, body: text };
}
