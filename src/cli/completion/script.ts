import { script } from "@bomb.sh/tab";
import { print } from "../print.js";

// The library's own script for bash needs the bash-completion package, and passes the line to eval, where a ">" in it
// would empty a file. This one speaks the same protocol: "value<TAB>description" lines, then ":DIRECTIVE".
const BASH_SCRIPT = `_superbrain() {
  local word line words=()
  # Bash makes a word of the = in --option=value.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do [[ $word == = ]] || words+=("$word"); done
  [[ \${COMP_WORDS[COMP_CWORD]} == = ]] && words+=("")
  COMPREPLY=()
  while IFS= read -r line; do
    [[ $line == :* ]] || COMPREPLY+=("\${line%%$'\\t'*}")
  done < <(superbrain complete -- "\${words[@]}" 2>/dev/null)
}
complete -o default -F _superbrain superbrain
`;

export function printScript(shell: string): void {
  if (shell === "bash") print(BASH_SCRIPT);
  else script(shell, "superbrain", "superbrain");
}
