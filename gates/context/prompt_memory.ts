import { noteSection, type Section, textSection } from "../../core/deliver/context/compose.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { projectOf } from "../../core/base/git/project.ts";
import { briefing, documentsFor, recallFor } from "../../core/work/memory/for_prompt.ts";

/** What the project remembers that bears on a prompt. The briefing is among it when a conversation is `opening`. */
export async function promptMemory(
  projectDir: string,
  prompt: string,
  opening: boolean,
): Promise<{ brief: string | null; sections: Section[] }> {
  const project = projectOf(projectDir);
  const brief = opening ? await briefing(project) : null;
  const decisions = (await recallFor(project, prompt)).filter(({ id }) => !brief?.includes(id));
  const documents = await documentsFor(project, prompt, checkoutAt(projectDir)?.top);
  const sections = [
    textSection("A briefing, for background.", brief),
    noteSection("Earlier decisions that may bear on this request:", decisions),
    noteSection("From the project's documents, for background:", documents),
  ];
  return { brief, sections };
}
