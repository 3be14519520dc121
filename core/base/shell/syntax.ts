// The one module that names the parser.
import { forEachChild, parse, type Word } from "unbash";

export type {
  Assignment,
  Command,
  HereDoc,
  ParameterExpansionPart,
  Redirection,
  SyntaxNode,
  Word as WordNode,
  WordPart,
} from "unbash";
export { forEachChild, parse };

/** The words of a text that holds nothing but words. */
export function parseWords(text: string): Word[] {
  const command = parse(`: ${text}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((word) => word.type === "Word") : [];
}
