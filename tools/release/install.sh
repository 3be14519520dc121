#!/bin/sh
# Installs trimwrit for this user, with no sudo. TRIMWRIT_INSTALL_DIR names the folder.
# With no argument it downloads this release's binary and checks its checksum. With one, it installs that file.
set -eu

# A release fills these in: where its files are, and a line "SHA256  NAME" for each binary.
downloads=
checksums=

fail() {
  printf 'trimwrit was not installed: %s\n' "$1" >&2
  exit 1
}

on_path() {
  case ":$PATH:" in *":$1:"* | *":$1/:"*) return 0 ;; esac
  return 1
}

quote() {
  printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

choose_folder() {
  if [ -n "${TRIMWRIT_INSTALL_DIR:-}" ]; then
    folder=${TRIMWRIT_INSTALL_DIR%/}
  elif on_path "$HOME/bin" && ! on_path "$HOME/.local/bin"; then
    folder=$HOME/bin
  else
    folder=$HOME/.local/bin
  fi
  case $folder in /*) ;; *) fail "$folder is not an absolute path. Give one as TRIMWRIT_INSTALL_DIR." ;; esac
}

download() {
  name=trimwrit-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  expected=$(printf %s "$checksums" | awk -v name="$name" '$2 == name { print $1 }')
  [ -n "$expected" ] || fail "this script knows no $name. Use npm, or deno task install in a clone."
  curl --fail --silent --show-error --location --globoff --output "$1" "$downloads/$name" ||
    fail "curl could not download $downloads/$name."
  actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1") ||
    fail "neither sha256sum nor shasum could check the download."
  [ "${actual%% *}" = "$expected" ] || fail "the checksum of $name is ${actual%% *}, and should be $expected."
}

advise() {
  if on_path "$folder"; then
    first=$(command -v trimwrit)
    # shellcheck disable=SC3013 # Every sh in use has -ef.
    [ "$first" -ef "$folder/trimwrit" ] ||
      printf '%s comes first on your PATH. Remove it, or put %s before it.\n' "$first" "$folder"
  else
    line="export PATH=$(quote "$folder"):\"\$PATH\""
    case ${SHELL:-}:$(uname -s) in
      */fish:*) profile=.config/fish/config.fish line="fish_add_path $(quote "$folder")" ;;
      */zsh:*) profile=.zshrc ;;
      */bash:Darwin) profile=.bash_profile ;;
      */bash:*) profile=.bashrc ;;
      *) profile=.profile ;;
    esac
    printf 'That folder is not on your PATH. Run this line, and add it to ~/%s:\n  %s\n' "$profile" "$line"
  fi
  echo "Next, in a project: trimwrit init"
}

main() {
  case ${1:-} in -*) fail "it takes no options. TRIMWRIT_INSTALL_DIR names the folder." ;; esac
  choose_folder
  [ ! -d "$folder/trimwrit" ] || fail "$folder/trimwrit is a folder."
  # Made beside its place and renamed: a hook may be running the old binary, and a failure leaves that one whole.
  { mkdir -p "$folder" && next=$(mktemp "$folder/.trimwrit.XXXXXX"); } ||
    fail "$folder cannot be written to. Name another folder as TRIMWRIT_INSTALL_DIR."
  trap 'rm -f "$next"' EXIT
  trap 'exit 1' HUP INT TERM
  if [ $# -gt 0 ]; then cat "$1" >"$next"; else download "$next"; fi
  chmod 755 "$next"
  version=$("$next" --version </dev/null) || fail "the binary does not start here. On Linux it needs glibc."
  mv -f "$next" "$folder/trimwrit"
  printf 'Installed %s as %s\n' "$version" "$folder/trimwrit"
  advise
}

# Last, so that a script whose download was cut short does nothing.
main "$@"
