import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateWorld, judge } from "../../tools/testing/gate_cases.ts";
import { itJudges, verdictOf } from "../../tools/testing/verdicts.ts";
import gate from "./gate.ts";

const refuses = String.raw`
  openssl genrsa -out server.key 2048
  ssh-keygen -t ed25519 -N "" -f ~/.ssh/deploy
  echo A=1 > .env
  echo A=1>>.env.local
  cat <<EOF > config/prod.env\nA=1\nEOF
  echo k | sudo tee -a ~/.ssh/authorized_keys
  cp .env.example .env
  mv new.txt certs/Server.PEM
  cp a.txt ~/.ssh/
  sed -i s/a/b/ .npmrc
  dd if=a.txt of=id_rsa
  bash -c 'echo x > .netrc'
  eval "echo x > .pgpass"
  f=.env; echo x > "$f"
  save() { echo x > "$1"; }; save tls.key
  cd secrets && echo x > db.txt
  echo x > src/../.env
  echo x > innocent.txt
  echo x > keys/config
  echo x > secrets/.token
  ssh-keyscan example.com >> ~/.ssh/known_hosts
  echo x > deep/../known_hosts
  ln -s .env notes; echo x > notes
  echo x > "$DIR/.env"
  echo x > "$NAME.pem"
  echo x > ~/.ssh/$NAME
  cd "$DIR" && echo x > .env
  sed -i s/a/b/ .env*
  sed -i s/a/b/ conf/*
  find . -name '*.pem' -exec sed -i s/a/b/ {} +
  tsx -e "fs.writeFileSync(join(d, '.env'), x)"
  python3 -c "open('.env','w').write('x')"
  python3 -c "import os; open(os.path.join(d, '.env'),'w')"
  node -e "fs.writeFileSync('credentials.json', '{}')"
  curl -o ~/.kube/config https://example.com/c
  echo x > "$OUT"; echo x > .env`;

const asks = String.raw`
  echo x > "$OUT"
  echo x > "$DIR/$NAME"
  echo x > "$(cat target.txt)"
  echo x > "cert.$KIND"
  echo x > "id_$KIND"
  cat list.txt | xargs sed -i s/a/b/
  grep -rl old . | xargs sed -i s/a/b/
  python3 -c "import sys; open(sys.argv[1],'w')" x
  echo "x > .env`;

const passes = String.raw`
  openssl x509 -in a.pem -noout -text
  ssh-keygen -lf ~/.ssh/id_rsa
  cat .env
  echo "echo x > .env"
  grep -r KEY .env > found.txt
  git commit -m "write > .env"
  npm test 2>&1 | tee test.log
  make > /dev/null 2>&1
  echo .env >> .gitignore
  cp .env .env.example
  echo x > .env.local.sample
  echo x > example.env
  touch secrets/.gitkeep
  echo "*" > secrets/.gitignore
  echo x > secrets/db.yml.example
  echo x > deploy.pub
  echo x > src/credentials.ts
  echo x > src/secrets.ts
  echo x > src/env.ts
  echo x > keyboard.txt
  cat <<EOF > README.md\necho x > .env\nEOF
  python3 -c "print(open('.env').read())"
  python3 -c "import os; open(os.path.join(d, 'out.json'),'w')"
  f() { echo x > .env; }
  rm -f test.pem
  echo x > "$DIR/report.txt"
  echo x > "$NAME.json"
  echo x > "logs/run-$ID"
  echo x > "$(mktemp)"
  echo x > "$TMPDIR/out"
  cd "$DIR" && echo x > notes
  sed -i s/a/b/ src/*.ts
  cp src/* dist/
  for f in src/*.ts; do sed -i s/a/b/ "$f"; done
  for f in *.md; do cp "$f" "$f.bak"; done
  find . -name '*.ts' -exec sed -i s/a/b/ {} +
  grep -rl old src | xargs sed -i s/a/b/
  grep -rl old --include=*.py . | xargs sed -i s/a/b/
  git ls-files | xargs sed -i s/a/b/
  sed -i s/a/b/ $(rg -l old)
  echo "unbalanced`;

function prepare(world) {
  world.write({ "plain/.env": "", "plain/src/a.ts": "", "plain/conf/a.key": "", "~/.ssh/sub/a": "" });
  Deno.symlinkSync(".env", world.path("plain/innocent.txt"));
  Deno.symlinkSync(world.path("~/.ssh"), world.path("plain/keys"));
  Deno.symlinkSync(world.path("~/.ssh/sub"), world.path("plain/deep"));
}

describe("credential-guard", () => {
  itJudges(gate, { refuses, asks, passes }, prepare);

  it("gives an edit tool and the shell the same verdict on a path", async () => {
    using world = await gateWorld();
    prepare(world);
    const config = { [gate.name]: { allow_paths: ["fixtures/**"] } };
    const table = {
      refuses: ".ENV a.keystore a.key.pub credentials secret/a.txt innocent.txt keys/new deep/../new kubeconfig id_rsa",
      passes: ".env.dist .envrc id_rsa.pub credentials.py secretary/a.txt fixtures/a.pem keys.txt",
    };
    for (const [verdict, names] of Object.entries(table)) {
      for (const name of names.split(" ")) {
        const path = `${world.path("plain")}/${name}`;
        const inputs = {
          Write: { file_path: path },
          NotebookEdit: { notebook_path: name },
          Bash: { command: `: > ${name}` },
        };
        for (const [tool, input] of Object.entries(inputs)) {
          assertEquals(verdictOf(await judge(gate, { tool, input, config }, world)), verdict, `${tool} ${name}`);
        }
      }
    }
  });

  it("takes further paths, and ignores a secrets folder above the project", async () => {
    const config = { [gate.name]: { extra_paths: ["**/*.tfvars"] } };
    const write = (file_path) => ({ tool: "Write", input: { file_path }, config });
    assertEquals(verdictOf(await judge(gate, write("/nowhere/plain/infra/a.tfvars"))), "refuses");
    assertEquals(await judge(gate, { ...write("a.txt"), where: "secrets/app" }), {});
  });

  it("reads the project's own path as text, and not as a part of a glob", async () => {
    const config = { [gate.name]: { extra_paths: ["**/*.tfvars"], allow_paths: ["fixtures/**"] } };
    for (const where of ["[acme]/site", "[user-id]", "site{a,b}", "site@(old)"]) {
      const write = async (file_path) =>
        verdictOf(await judge(gate, { tool: "Write", input: { file_path }, config, where }));
      const paths = ["infra/a.tfvars", "fixtures/.env", "../fixtures/.env", "../a.tfvars"];
      assertEquals(await Array.fromAsync(paths, write), ["refuses", "passes", "refuses", "passes"], where);
    }
  });
});
