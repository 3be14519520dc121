import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { MARKER } from "../../core/work/memory/pull_request/comment.ts";
import { approve, commit, repository } from "../testing/decisions.ts";

/** Answers from the files beside it, and logs what would be written. */
const GH = `#!/bin/sh
cd "$(dirname "$0")"
case "$*" in
  "pr view"*) echo "$GH_REPO: $*" >asked; [ -f pr ] && cat pr || { echo "no pull requests found" >&2; exit 1; };;
  *--method*) echo "$4 $6" >>writes; cat >body; echo '{"id":500}';;
  *" user") echo '{"id":1}';;
  *commits*) cat commits;;
  *comments*page=1) cat page1;;
  *comments*page=2) cat page2;;
esac
`;

async function linked(remote) {
  const box = await repository();
  box.write({ "~/bin/gh": GH, "~/bin/writes": "" });
  Deno.chmodSync(box.path("~/bin/gh"), 0o755);
  box.env.PATH = `${box.path("~/bin")}:${box.env.PATH}`;
  await box.git("remote", "add", "origin", remote);
  approve(box, { "retry.ts": "add backoff" });
  const hash = await commit(box, { "retry.ts": "1" }, "Retry");
  await box.ok("memory", "hook", "run");
  return { box, hash };
}

function serve(answer) {
  const seen = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    seen.push(
      `${request.method} ${new URL(request.url).pathname.split("/").at(-1)} ${request.headers.get("authorization")}`,
    );
    return answer(request);
  });
  return { seen, url: `http://127.0.0.1:${server.addr.port}`, [Symbol.asyncDispose]: () => server.shutdown() };
}

describe("memory pr-sync", () => {
  it("says what to do without the remote", async () => {
    using box = await repository();
    const { code, stderr } = await box.run("memory", "pr-sync", "--dry-run");
    assertEquals(code, 2);
    assertStringIncludes(stderr, "no remote origin. Add it, or name another with --remote");
  });

  it("asks gh for the repository of a remote that is named", async () => {
    using box = (await linked("git@github.example:me/app.git")).box;
    await box.git("remote", "add", "upstream", "https://me:dummy@github.example/team/app.git");
    for (
      const [words, asked] of [
        [["7", "--remote", "upstream"], "github.example/team/app: pr view 7 --repo github.example/team/app"],
        [["--remote", "origin"], "github.example/me/app: pr view"],
        [["7"], ": pr view 7"],
      ]
    ) {
      await box.run("memory", "pr-sync", ...words);
      assertEquals(box.read("~/bin/asked"), `${asked} --json url\n`);
    }
  });

  it("keeps one comment of its own on GitHub", async () => {
    const made = await linked("git@github.example:team/app.git");
    using box = made.box;
    const missing = await box.run("memory", "pr-sync");
    assertEquals(missing.code, 2);
    assertStringIncludes(missing.stderr, "no pull requests found");
    const others = Array.from({ length: 100 }, (_, id) => ({ id, body: MARKER, user: { id: 2 } }));
    box.write({
      "~/bin/pr": '{"url":"https://github.example/team/app/pull/7"}',
      "~/bin/commits": JSON.stringify([{ sha: made.hash }]),
      "~/bin/page1": JSON.stringify(others),
      "~/bin/page2": "[]",
    });
    assertStringIncludes(await box.ok("memory", "pr-sync", "--dry-run"), "add backoff");
    await box.ok("memory", "pr-sync");
    box.write({ "~/bin/page2": JSON.stringify([{ id: 500, ...JSON.parse(box.read("~/bin/body")), user: { id: 1 } }]) });
    assertStringIncludes(await box.ok("memory", "pr-sync", "7"), "up to date");
    box.write({ "~/bin/commits": "[]" });
    await box.ok("memory", "pr-sync");
    assertEquals(
      box.read("~/bin/writes"),
      "repos/team/app/issues/7/comments POST\nrepos/team/app/issues/comments/500 PATCH\n",
    );
  });

  it("pages through Bitbucket with a repository's token, and keeps the token to one origin", async () => {
    const made = await linked("git@bitbucket.org:team/app.git");
    using box = made.box;
    box.env.BITBUCKET_TOKEN = "dummy";
    let [own, fault] = [[], null];
    await using elsewhere = serve(() => Response.json({ values: [] }));
    await using api = serve(async (request) => {
      const last = new URL(request.url).pathname.split("/").at(-1);
      if (fault) return fault();
      if (request.method !== "GET") {
        own = [{ id: 9, ...await request.json() }];
        return Response.json(own[0]);
      }
      if (last === "user") return new Response("", { status: 403 });
      return Response.json(
        {
          pullrequests: { values: [{ id: 7 }] },
          commits: { values: [{ hash: made.hash }] },
          comments: { values: [{ id: 1, content: { raw: MARKER }, user: { uuid: "other" } }], next: `${api.url}/more` },
          more: { values: own },
        }[last],
      );
    });
    const sync = () => box.run("memory", "pr-sync", "--bitbucket-api", api.url);
    assertStringIncludes((await sync()).stdout, "created");
    own[0].content.raw += " stale";
    assertStringIncludes((await sync()).stdout, "updated");
    assertEquals(api.seen.filter((line) => !line.startsWith("GET")), [
      "POST comments Bearer dummy",
      "PUT 9 Bearer dummy",
    ]);

    for (
      const [answer, message] of [
        [() => Response.json({ values: [], next: elsewhere.url }), "token is not sent"],
        [() => Response.redirect(elsewhere.url), "never followed"],
        [() => Response.json({ values: [], next: api.url }), "past 100 pages"],
        [() => new Response("", { status: 401 }), "BITBUCKET_TOKEN"],
        [() => new Response("<html>"), "not valid JSON"],
      ]
    ) {
      fault = answer;
      const { code, stderr } = await sync();
      assertEquals(code, 2);
      assertStringIncludes(stderr, message);
    }
    assertEquals(elsewhere.seen, []);
  });
});
