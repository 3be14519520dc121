import { parse } from "@std/yaml";
import * as v from "valibot";
import { commaList } from "../base/text.ts";
import { splitFrontMatter } from "../host/stage/markdown.ts";

const Text = v.fallback(v.string(), "");
const Head = v.object({
  name: Text,
  description: Text,
  when_to_use: Text,
  paths: v.fallback(v.union([v.array(v.string()), v.pipe(v.string(), v.transform(commaList))]), []),
  "disable-model-invocation": v.fallback(v.union([v.boolean(), v.string()]), false),
});

/** What the front matter of a rule file, a skill, a command or an agent says about loading it. */
interface Head {
  name: string;
  description: string;
  whenToUse: string;
  /** False when `paths:` holds it back. */
  always: boolean;
  /** Only the user can invoke it, so the model is not told of it. */
  hidden: boolean;
  body: string;
}

function fieldsOf(head: string): object {
  try {
    return { ...parse(head) as object };
  } catch {
    // The client reads more than YAML allows, such as a colon in a description.
    return Object.fromEntries([...head.matchAll(/^([\w-]+):(.*)/gm)].map(([, key, value]) => [key, value!.trim()]));
  }
}

/** Reads text with LF line ends. */
export function readHead(text: string): Head {
  const { head, body } = splitFrontMatter(text);
  const fields = v.parse(Head, fieldsOf(head));
  return {
    name: fields.name,
    description: fields.description.trim(),
    whenToUse: fields.when_to_use.trim(),
    always: fields.paths.every((glob) => glob === "**"),
    hidden: String(fields["disable-model-invocation"]) === "true",
    body,
  };
}
