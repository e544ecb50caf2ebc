#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/shell.hpp"
#include "jobmeta/jobs/client.hpp"

// The keeper is a small parent that a job's script gets, to leave its exit status in the journal. A trap
// would be simpler, but the script could replace it, lose it to `exec`, or run it with status 0 when killed.
namespace jobmeta::inline v0_2::detail {

inline constexpr std::string_view keeper_code = R"bash(unset JOBMETA_CODE
# The script keeps a variable that would change this shell, and does not inherit this shell's -p.
[ ! "${POSIXLY_CORRECT+set}" ] || set -- "${@:1:4}" env "POSIXLY_CORRECT=$POSIXLY_CORRECT" "${@:5}"
set +p +o posix
jobmeta_signals=(HUP INT QUIT ABRT USR1 USR2 ALRM TERM URG XCPU XFSZ VTALRM PROF PWR {34..64})
# The script starts first, since any variable that we set might be one of its environment. A subshell waits for
# it, because bash can lose a child's status if a signal interrupts `wait`.
exec 6<&0 7>&1 8>&2
exec 9< <(
  exec 2>/dev/null
  trap : "${jobmeta_signals[@]}"
  (echo "$BASHPID"; exec "${@:5}" <&6 >&7 2>&8 6<&- 7>&- 8>&-)
  echo $?
)
exec 2>/dev/null
unset TMOUT
read -r -u 9 script
inbox=$1 token=$2 job=$3 index=$4 stopped=''
printf -v started '%(%s)T' -1
file=$inbox/$token.$index.$$
ending() { printf '%s\tended\t%(%s)T\t%s\t%s\t%s\t%s\t%s\t\n' "$token" -1 "$job" "$index" "$1" "$2" "$started"; }
# A signal that was sent to all of the job's processes ends the witness too, and must not reach the script twice.
start_witness() {
  exec 6> >(read -r)
  witness=$!
}
pass_on() {
  # SIGKILL may follow before a program could start. The final record, whose name sorts later, overrules this.
  [ "$1" != TERM ] || ending 143 yes >"$file.early.end"
  sleep 0.2
  if kill -0 "$witness"; then
    kill "-$1" "$script"
  else
    start_witness
    [ "$1" != TERM ] || stopped=yes
    fi
}
start_witness
for signal in "${jobmeta_signals[@]}"; do
  # shellcheck disable=SC2064
  trap "pass_on $signal" "$signal"
done
printf '%s\tstarted\t%s\t%s\t%s\t\n' "$token" "$started" "$job" "$index" >"$file.begun.end"
# The time limit has run since the job's first shell started, and a login can take seconds. On PBS that shell is
# our parent. Linux gives a process's start in hundredths of a second.
read -rd '' parent <"/proc/$PPID/cmdline"
[[ $parent == -* ]] && first=$PPID || first=$$
read -ra earlier <"/proc/$first/stat" && read -ra later <"/proc/$witness/stat" &&
  ((started -= (later[21] - earlier[21]) / 100))
read -r -u 9 status || exit 1
# A scheduler signals one process after another, so the script may have ended of a signal that is yet to reach us.
if [ ! "$stopped" ]; then sleep 0.5 & wait $!; fi
ending "$status" "$stopped" >"$file.part" && mv "$file.part" "$file.end"
if [ "$stopped" ] && [ "$status" = 143 ]; then trap - TERM; kill $$; fi
exit "$status"
)bash";

/// The words that run the script again in the same way, or none if its first line does not name sh or bash.
inline std::string interpreter_of(std::string_view script) {
  std::string_view line = take_until(script, '\n');
  if (!skip(line, "#!")) return {};
  std::vector<std::string_view> words = split(line);
  if (words.size() > 1 && base_name(words[0]) == "env")
    words.erase(words.begin(), words.begin() + (words[1] == "-S" ? 2 : 1));

  if (words.empty() || (base_name(words[0]) != "bash" && base_name(words[0]) != "sh")) return {};
  // Some schedulers choose the shell by a directive, whatever the first line says. Some start it as a login
  // shell, whose profile may define what is not exported.
  std::string interpreter = R"sh("${BASH:-/bin/sh}" $(shopt -q login_shell 2>/dev/null && echo --login))sh";
  for (std::size_t i = 1; i < words.size(); ++i) append(interpreter, {" ", shell_quote(words[i])});
  return interpreter;
}

/// A word on one line that a shell expands to `code`, without its comments and indentation.
inline std::string one_line(std::string_view code) {
  std::string lines;
  for (const std::string_view line : split(code, "\n")) {
    if (!trim(line).starts_with('#')) append(lines, {escaped(trim(line), "\\"), "\\n"});
  }
  return cat({"\"$(printf %b ", single_quoted(lines), ")\""});
}

/// A word that expands to the first of the variables that is set.
inline std::string first_set(const std::vector<std::string>& variables) {
  std::string word;
  for (const std::string& name : variables) append(word, {"${", name, ":-"});
  return cat({"\"", word, std::string(variables.size(), '}'), "\""});
}

/// `script`, made to start the keeper, which runs it again. That goes on the line of its first command, so
/// the directives and the line numbers stay. Where the job cannot write to `inbox`, the script runs by
/// itself.
inline std::string with_keeper(std::string_view script, const ClientTraits& traits, const std::string& inbox,
                               const std::string& token) {
  const std::string interpreter = interpreter_of(script);
  if (interpreter.empty()) return std::string(script);
  std::string_view body = script;
  for (std::string_view rest = script; !rest.empty(); body = rest) {
    const std::string_view line = trim(take_until(rest, '\n'));
    if (!line.empty() && !line.starts_with('#')) break;
  }
  const std::string_view head = script.substr(0, script.size() - body.size());
  const std::string folder = shell_quote(inbox);
  const std::string test =
      cat({R"([ "${JOBMETA_KEEPER-}" != )", token, R"( ] && [ -f "$0" ] && [ -w )", folder, " ]"});
  const std::string setup =
      cat({"set +x; export JOBMETA_KEEPER=", token, " JOBMETA_CODE=", one_line(keeper_code)});
  const Command arguments{folder, token, first_set(traits.id_variables), first_set(traits.index_variables),
                          interpreter};
  const std::string start = cat({R"(exec /bin/bash --norc -p -c 'eval "$JOBMETA_CODE"' jobmeta-keeper )",
                                 join(arguments, " "), R"( "$0" "$@")"});
  return cat(
      {head, head.ends_with('\n') ? "" : "\n", "if ", test, "; then ", setup, "; ", start, "; fi; ", body});
}

}  // namespace jobmeta::inline v0_2::detail
