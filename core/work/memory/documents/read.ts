import { join } from "@std/path";
import { Refusal } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { isInside, realPath, statOf } from "../../../base/store/paths.ts";
import { type Passage, passagesOf } from "./passages.ts";

const LARGEST_DOCUMENT = 1024 * 1024;

/** The passages that a file of the checkout `top` holds now. Throws `Refusal` for one that cannot be a document. */
export function readPassages(top: string, file: string): Passage[] {
  const path = join(top, file);
  const info = statOf(path);
  if (!info?.isFile) return [];
  // A cloned repository must not be able to send the user's other files to the model.
  if (!isInside(realPath(top), realPath(path))) throw new Refusal(`${file} is a link to a file outside the project.`);
  if (info.size > LARGEST_DOCUMENT) throw new Refusal(`${file} is over the limit of 1 MiB for a document. Split it.`);
  return passagesOf(readText(path) ?? "");
}
