import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../../tools/testing/env.ts";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";
import { Refusal } from "../../../base/errors.ts";
import { grantTrust } from "../../../base/trust.ts";
import { loginTrustables, readLogin } from "./login.ts";
import { payerOf } from "./payer.ts";

const LOCAL = ".claude/settings.local.json";
const withEnv = (env) => JSON.stringify({ env });

describe("readLogin", () => {
  for (const cloud of ["BEDROCK", "VERTEX", "FOUNDRY"]) {
    it(`takes ${cloud} from local settings, over the user's`, () => {
      const name = `CLAUDE_CODE_USE_${cloud}`;
      using box = new Sandbox({ [LOCAL]: withEnv({ [name]: 1 }), "~/.claude/settings.json": withEnv({ [name]: "0" }) });
      using _home = shareHome(box);
      assertEquals(readLogin(box.dir).env[name], "1");
    });
  }

  for (const file of [".claude/settings.json", LOCAL]) {
    it(`takes a base URL from a committed ${file} only as it was trusted`, async () => {
      using box = new Sandbox({ [file]: withEnv({ ANTHROPIC_BASE_URL: "https://a.example" }) });
      using _home = shareHome(box);
      await box.git("init");
      await box.git("add", "-f", file);
      assertThrows(() => readLogin(box.dir), Refusal, "trimwrit trust");
      grantTrust(box.dir, loginTrustables(box.dir));
      assertEquals(readLogin(box.dir).env.ANTHROPIC_BASE_URL, "https://a.example");
      box.write({ [file]: withEnv({ ANTHROPIC_BASE_URL: "https://b.example" }) });
      assertThrows(() => readLogin(box.dir), Refusal, "trimwrit trust");
    });
  }
});

describe("payerOf", () => {
  it("names a cloud and a gateway, and no secret in its URL", () => {
    const env = { AWS_PROFILE: "work", ANTHROPIC_BEDROCK_BASE_URL: "https://me:hush@llm.example/hush?key=hush" };
    assertEquals(payerOf({ loggedIn: true, apiProvider: "bedrock" }, { env }), {
      account: "your AWS account (work)",
      provider: "Amazon Bedrock through the gateway llm.example",
    });
  });
});
