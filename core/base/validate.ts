import * as v from "valibot";
import { messageOf, Refusal } from "./errors.ts";

/** A schema's complaint with the key that it is about. */
export function describeIssue(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);
  return path === null ? issue.message : `${path}: ${issue.message}`;
}

/** Checks outside data against its schema. `source` names where it came from in the refusal. */
export function validate<S extends v.GenericSchema>(schema: S, value: unknown, source: string): v.InferOutput<S> {
  // To valibot a list is an object, and would pass as one with no keys.
  if (Array.isArray(value) && /object|record/.test(schema.type)) {
    throw new Refusal(`${source}: expected an object, not a list`);
  }
  const result = v.safeParse(schema, value);
  if (!result.success) throw new Refusal(`${source}: ${describeIssue(result.issues[0])}`);
  return result.output;
}

/** Parses JSON text and checks it against its schema. */
export function validateJson<S extends v.GenericSchema>(schema: S, text: string, source: string): v.InferOutput<S> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Refusal(`${source} is not valid JSON: ${messageOf(error)}`);
  }
  return validate(schema, value, source);
}

/** A field of another program's data, which counts as absent when it has another shape. */
export function lenient<S extends v.GenericSchema>(schema: S): v.GenericSchema<unknown, v.InferOutput<S> | undefined> {
  return v.fallback(v.optional(schema), undefined);
}

/** An object in JSON Schema, as a model's answer is described to the client. */
export function objectSchema(required: string[], properties: object): object {
  return { type: "object", required, properties };
}
