// Each script asks the program at every Tab, so it knows no command and an upgrade cannot make it stale.
// The answer is a line of `word<TAB>description` for each choice, or the one line `:files` or `:folders`.

const BASH = `_trimwrit() {
  local line current=$2
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :files | :folders)
        compopt -o filenames 2>/dev/null # The bash 3.2 of macOS has no compopt.
        local kind=file
        [ "$line" = :folders ] && kind=directory
        while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen -A "$kind" -- "$current")
        ;;
      *) COMPREPLY+=("\${line%%$'\\t'*}") ;;
    esac
  done < <(trimwrit completions bash --suggest -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "$current" 2>/dev/null)
}
complete -F _trimwrit trimwrit`;

/** Works when sourced, and as a file named `_trimwrit` on `fpath`. */
const ZSH = `#compdef trimwrit
_trimwrit() {
  local -a lines
  lines=(\${(f)"$(trimwrit completions zsh --suggest -- "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  compset -P 1 '--*='
  case $lines[1] in
    :files) _files ;;
    :folders) _files -/ ;;
    *)
      lines=(\${\${lines//$'\\t'/:}%:})
      _describe trimwrit lines
      ;;
  esac
}
if [[ $funcstack[1] == _trimwrit ]]; then _trimwrit "$@"; else compdef _trimwrit trimwrit; fi`;

const FISH = `function __trimwrit_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l lines (trimwrit completions fish --suggest -- $words[2..] "$current" 2>/dev/null)
    set -l flag (string match -r -- '^--[^=]*=' "$current")
    set -l value (string replace -r -- '^--[^=]*=' '' "$current")
    switch "$lines[1]"
        case :files
            set lines (__fish_complete_path "$value")
        case :folders
            set lines (__fish_complete_directories "$value")
    end
    string join \\n -- "$flag"$lines
end
complete -c trimwrit -f -a '(__trimwrit_complete)'`;

export const SCRIPTS: Readonly<Record<string, string>> = { bash: BASH, zsh: ZSH, fish: FISH };
