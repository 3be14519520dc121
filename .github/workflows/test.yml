name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - if: runner.os == 'Windows'
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      # Tests that need one of these programs skip without it.
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends bubblewrap fish socat tmux zsh
      # Ubuntu keeps bubblewrap from making a user namespace.
      - if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'macOS'
        run: brew install fish tmux
      - run: deno install --frozen
      # The tests need a POSIX shell, so Windows only builds the binary and tries it.
      - if: runner.os != 'Windows'
        run: deno task ok
      - if: runner.os != 'Windows'
        run: deno task release:check
      - if: runner.os == 'Windows'
        name: Build, and try the binary
        shell: bash
        run: |
          deno task build
          dist/trimwrit.exe --version
          dist/trimwrit.exe demo
          echo '{"hook_event_name":"PreToolUse","session_id":"s","cwd":"C:\\","tool_name":"PowerShell","tool_input":{"command":"git push --force origin main"}}' |
            dist/trimwrit.exe gate irreversible-guard | grep '"deny"'
