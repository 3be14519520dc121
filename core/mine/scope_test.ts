import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { decideScope } from "./scope.ts";

const FACTS = {
  text: "Build before you commit.",
  claimed: "global",
  projects: 1,
  sessions: 1,
  names: ["acme-shop", "app"],
};

describe("decideScope", () => {
  for (
    const [facts, scope, veto] of [
      [{}, "global", null],
      [{ claimed: "project", projects: 5 }, "project", null],
      [{ claimed: null, sessions: 2 }, "project", null],
      [{ claimed: null, sessions: 3 }, "global", null],
      [{ claimed: null, projects: 2 }, "global", null],
      [{ text: "Keep the app's README.md and/or CI/CD notes current, e.g. for Node.js." }, "global", null],
      [{ text: "Read logs/debug.log first." }, "project", "a path (logs/debug.log)"],
      [{ text: "Never edit `schema.sql`." }, "project", "a file (schema.sql)"],
      [{ text: "Call loadUser() once." }, "project", "an identifier (loadUser)"],
      [{ text: "Deploy Acme Shop on Mondays." }, "project", "a project (acme-shop)"],
    ]
  ) it(JSON.stringify(facts), () => assertEquals(decideScope({ ...FACTS, ...facts }), { scope, veto }));
});
