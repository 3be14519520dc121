import { answerSearches } from "../../core/cases/matcher.ts";
import { defineCommand } from "../command.ts";
import { print } from "../output.ts";

export default defineCommand({
  details: "Reads patterns and texts as JSON on stdin, and prints one line for each pattern.",
  flags: {},
  example: "trimwrit match-patterns < searches.json",
  async run(): Promise<void> {
    for (const line of answerSearches(await new Response(Deno.stdin.readable).text())) print(line);
  },
});
