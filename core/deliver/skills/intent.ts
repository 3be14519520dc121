// What a model may propose. It never writes front matter, so it has no way to ask for a tool or a hook.
import * as v from "valibot";
import { objectSchema } from "../../base/validate.ts";

const MAX_INTENTS = 20;

const exact = v.optional(v.pipe(v.string(), v.maxLength(300_000, "is over 300,000 characters")), "");
const text = v.pipe(exact, v.trim());
const list = <S extends v.GenericSchema>(item: S) => v.optional(v.pipe(v.array(item), v.maxLength(50)), []);

/** Only the shape: the promoter judges the values, so that one bad proposal does not cost the others. */
export const IntentSchema = v.object({
  action: v.picklist(["add", "patch", "merge", "drop"]),
  name: text,
  reason: text,
  evidence: text,
  level: text,
  description: text,
  category: text,
  body: text,
  old_string: exact,
  new_string: exact,
  files: list(v.object({ path: text, content: exact })),
  remove_files: list(v.string()),
  absorbs: list(v.string()),
  rewrites: list(v.object({ name: text, description: text, body: text })),
});

/** One proposal, in which what was left out is empty. `INTENTS_JSON_SCHEMA` gives the meaning of each key. */
export type Intent = v.InferOutput<typeof IntentSchema>;

/** A model's whole answer. */
export const IntentsSchema = v.object({ intents: v.pipe(v.array(IntentSchema), v.maxLength(MAX_INTENTS)) });

const string = (description: string): object => ({ type: "string", description });
const array = (description: string, items: object): object => ({ type: "array", description, items });

export const INTENTS_JSON_SCHEMA: object = objectSchema(["intents"], {
  intents: array(
    `At most ${MAX_INTENTS} changes. Empty when there is nothing worth keeping.`,
    objectSchema(["action", "name", "reason", "evidence"], {
      action: { type: "string", enum: IntentSchema.entries.action.options },
      name: string("The skill, in lower-case words joined by hyphens. For merge: the existing skill that stays."),
      reason: string("Why the change is worth making, in one sentence."),
      evidence: string("One unbroken passage of at least three words, copied exactly from the material."),
      level: { type: "string", enum: ["project", "global"], description: "For add. Global names no repository." },
      description: string('Says when to use the skill, with the word "when". Needed for add.'),
      category: string("Optional: one word that groups skills."),
      body: string("The whole of the instructions, in short Markdown with no front matter. Needed for add."),
      old_string: string("For patch, in place of body: a passage that is in the body exactly once."),
      new_string: string("What replaces old_string."),
      files: array(
        "Files to write under scripts/, templates/, assets/ or references/. The body must cite each by its path.",
        objectSchema(["path", "content"], { path: string("Relative to the skill."), content: string("Its text.") }),
      ),
      remove_files: array("Files of the skill to remove, which the body no longer cites.", string("A path.")),
      absorbs: array("For merge: the skills that are folded into this one, and archived.", string("A name.")),
      rewrites: array(
        "Other learned skills that this change contradicts, corrected. All of it lands, or none.",
        objectSchema(["name", "body"], {
          name: string("The stale skill."),
          description: string("Its new description, if that changes."),
          body: string("Its whole new body."),
        }),
      ),
    }),
  ),
});
