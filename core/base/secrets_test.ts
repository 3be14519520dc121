import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { randomValue } from "../../tools/testing/secrets.ts";
import { wordsHash } from "../rules/units/fingerprint.ts";
import { sha256 } from "./hash.ts";
import { findSecrets, hideSecrets } from "./secrets.ts";

const NAMED = [
  "password: `V`",
  "the password is `V`",
  "**Password:** V",
  "the password for staging is V",
  "API key: V",
  "my API key is V",
  "STRIPE_KEY=V",
  "OPENAI_KEY=V",
  "SECRET_KEY_BASE=V",
  "DB_PWD=V",
  "Passwort: V",
  "密码：V",
  "export MAILER=V",
  "ALTER USER a IDENTIFIED BY 'V';",
  "sshpass -p V",
  "docker login -u me -p V",
  "redis-cli -a V",
  "Cookie: session=V",
  "https://api.test/v1?key=V",
];

const HARMLESS = [
  `commit ${sha256("a").slice(0, 40)}, unit U3fa9c1, uid ${sha256("b").slice(0, 16)}, hash ${sha256("c")}`,
  `md5: ${sha256("d").slice(0, 32)}, in cache/${sha256("e").slice(0, 32)}.json`,
  "session 0b9f2c1e-7a44-4d0b-9c55-2f6e8d1a3b70",
  "call parseHttp2HeaderBlockV3 in packages/web/src/components/OAuth2CallbackHandler.tsx",
  "the key is x86_64-unknown-linux-gnu, and the password: DB_PASSWORD_2",
  "The password is auto-generated, and the passphrase is kept with the other keys.",
  "Fix the login token for node@20 in Widgets#1234, and pin it to v1.2.3!",
  "Hash every password with argon2id, and never log a token.",
  "password=$PASSWORD, token: ghp_" + "EXAMPLE".repeat(5),
  "docker run -p 8080:80 web; redis-cli -a $REDIS_PASSWORD",
];

describe("hideSecrets", () => {
  it("takes out a named value, also one in hexadecimal, and nothing else", () => {
    for (const value of [randomValue(1), sha256("v").slice(0, 32)]) {
      for (const form of NAMED) assertEquals(hideSecrets(form.replace("V", value)), form.replace("V", "[redacted]"));
    }
  });
  it("takes out the shortest tokens that secretlint knows, with no word to announce them", () => {
    for (const parts of [["xoxo", "-12-ab"], ["vcp", "_", "ab".repeat(10)]]) {
      assertEquals(hideSecrets(`Try ${parts.join("")} now`), "Try [redacted] now");
    }
  });
  it("takes out a short password that is named", () => {
    const value = ["Tr0ub", "4dor-3x"].join("");
    for (const form of ["The staging login is admin / V today", "**Password:** V.", "mot de passe : V"]) {
      assertEquals(hideSecrets(form.replace("V", value)), form.replace("V", "[redacted]"));
    }
  });
  it("takes out a password or a passphrase that the words around it announce", () => {
    const direct = [
      "Admin password (prod): V",
      "smtp pass: 'V'",
      "V is the password",
      "| password | V |",
      "7z a -pV f",
    ];
    const cases = [
      [["Otter", "4821!"].join(""), [...direct, "unlock it with V", "the secret that we sign with is V", "X-Key: V"]],
      ["maple-otter-lantern", [...direct, "la contraseña es V", "DB_PWD=V"]],
      ["maple otter lantern brick", ["the passphrase is V.", 'the password for staging is "V"']],
    ];
    for (const [value, forms] of cases) {
      for (const form of forms) assertEquals(hideSecrets(form.replace("V", value)), form.replace("V", "[redacted]"));
    }
  });
  it("takes out nearly every bare random value", () => {
    const missed = Array.from({ length: 300 }, (_, seed) => randomValue(seed)).filter((v) => hideSecrets(v) === v);
    assert(missed.length <= 6, `${missed.length} of 300 were missed`);
  });
  it("knows the tokens of secretlint's rules", () => {
    for (const prefix of ["dapi", "shpat_"]) assertEquals(hideSecrets(prefix + sha256("t").slice(0, 32)), "[redacted]");
  });
  it("leaves ids, hashes, names and paths alone", () => {
    for (const text of HARMLESS) assertEquals(findSecrets(text), [], text);
  });
  it("changes nothing the second time", () => {
    const once = hideSecrets(NAMED.map((form, seed) => form.replace("V", randomValue(seed))).join("\n"));
    assertEquals(hideSecrets(once), once);
  });
  it("has no part in a unit's hash, which stored ids are made of", () => {
    const text = `Passwort: ${randomValue(1)}`;
    assertEquals(wordsHash(`- ${text}`), sha256(text).slice(0, 16));
    assertEquals(wordsHash(`- password=${randomValue(1)}`), sha256("password=[redacted]").slice(0, 16));
  });
});
