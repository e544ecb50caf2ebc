#pragma once

#include "jobmeta/core/language.hpp"

#include <string_view>

// The programs of `local`, in bash. All but `submit_code` run after `common_code`.
//
// While a job lasts, it has a supervisor and a folder with its script. All else is lines in the month's log.
// Every field ends in a tab; the first three are the job's id, a kind and the time:
//   queued   name, elements, time limit, output, error
//   running  index
//   ended    index, or * for all that have not; the exit status, or the reason why there is none
//   done     "ok" if everything succeeded
namespace jobmeta::inline v0_2::detail::local {

inline constexpr std::string_view common_code = R"bash(
shopt -s nullglob
state=~/.local/state/jobmeta/local/$(uname -n)

# examine PID: sets `facts` to the fields of /proc/PID/stat after the name. Fails if the process has ended.
examine() {
  local line
  read -r line <"/proc/$1/stat" || return
  # shellcheck disable=SC2206
  facts=(${line##*) })
  [[ ${facts[0]} != Z ]]
} 2>/dev/null

# is_alive ID: sets `supervisor`. A process id may be used again, but not with the same start time.
is_alive() {
  local born
  read -r supervisor born <"$state/$1/supervisor" && examine "$supervisor" && [[ ${facts[19]} == "$born" ]]
} 2>/dev/null

logged() { LC_ALL=C grep -ah "$@" "$state"/*.log /dev/null; }
)bash";

/// Reads ids, one a line; with the argument `all`, takes those of the last day and all that have not ended.
inline constexpr std::string_view queue_code = R"bash(
if [[ ${1-} == all ]]; then
  printf -v now '%(%s)T' -1
  mapfile -t ids < <(logged $'\tqueued\t' | while IFS=$'\t' read -r id _ time _; do
    if ((time > now - 86400)) || [[ -d $state/$id ]]; then echo "$id"; fi
  done)
else
  mapfile -t ids
fi
# A supervisor writes its last line before it ends, so we look for it before we read the log.
for id in "${ids[@]}"; do
  if is_alive "$id"; then printf '%s\talive\t0\t\n' "$id"; fi
done
((${#ids[@]} == 0)) || printf '%s\t\n' "${ids[@]}" | logged -Ff - || (($? == 1))
)bash";

inline constexpr std::string_view cancel_code = R"bash(
for id; do
  if is_alive "$id"; then kill "$supervisor" 2>/dev/null; fi
done
exit 0
)bash";

/// Starts the supervisor apart from the caller, and passes on what it says before it takes the job.
inline constexpr std::string_view submit_code = R"bash(
# shellcheck disable=SC2016
set -- "$(setsid -f bash --norc -p -c 'eval "$JOBMETA_CODE"' jobmeta-supervisor "$@" 2>&1)"
case $1 in
  *'Started local job '*) echo "$1" ;;
  *) echo "$1" >&2 && exit 1 ;;
esac
)bash";

}  // namespace jobmeta::inline v0_2::detail::local
