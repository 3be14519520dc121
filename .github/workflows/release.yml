name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: release

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Require the tag to name the version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno install --frozen
      - run: deno task release --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release
          # The manifests are in .claude-plugin folders.
          include-hidden-files: true
          if-no-files-found: error

  start:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, binary: trimwrit-linux-x64 }
          - { os: ubuntu-24.04-arm, binary: trimwrit-linux-arm64 }
          - { os: macos-15-intel, binary: trimwrit-darwin-x64 }
          - { os: macos-latest, binary: trimwrit-darwin-arm64 }
          - { os: windows-latest, binary: trimwrit-win32-x64.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Run the demo on the binary's own platform
        shell: bash
        env:
          BINARY: ${{ matrix.binary }}
        run: chmod +x "$BINARY" && "./$BINARY" --version && "./$BINARY" demo

  publish:
    needs: [test, start]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    environment: release
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: sha256sum -c SHA256SUMS
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Publish to npm, the binaries before the packages that need them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          version=${GITHUB_REF_NAME#v}
          for tarball in trimwrit-{linux,darwin,win32}-*.tgz "trimwrit-plugin-$version.tgz" "trimwrit-$version.tgz"; do
            # A version can be published only once, so a second attempt skips what the first one did.
            [ -n "$(npm view "${tarball%-"$version".tgz}@$version" version 2>/dev/null)" ] || npm publish "./$tarball"
          done
      - name: Point the marketplace branch at this version
        working-directory: marketplace
        run: |
          gh auth setup-git
          git init --quiet --initial-branch marketplace
          git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          # On top of the last release, so that users' clones can pull it.
          if git fetch origin marketplace; then git reset --soft FETCH_HEAD; fi
          git add --all
          git -c user.name=trimwrit -c user.email=trimwrit@example.invalid \
            commit --allow-empty --message "Release $GITHUB_REF_NAME"
          git push origin marketplace
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes trimwrit-* install.sh trimwrit.rb SHA256SUMS
