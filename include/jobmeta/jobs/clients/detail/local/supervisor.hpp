#pragma once

#include "jobmeta/core/language.hpp"

#include <string_view>

// The supervisor of a local job, in bash. It runs these parts in order, with `common_code` after the first.
namespace jobmeta::inline v0_2::detail::local {

/// Comes before all else in the supervisor, since any variable that it sets might be one of the job's.
inline constexpr std::string_view environment_code = R"bash(
unset JOBMETA_CODE
set +p
jobmeta_environment=$(export -p)
# These would change how `read` waits.
unset TMOUT POSIXLY_CORRECT

)bash";

/// Ends all of a job's processes: those in a session that descends from the supervisor's, and those that
/// still have the job's variable after their parents have gone.
inline constexpr std::string_view stop_code = R"bash(
declare -A job_sessions=([$$]=1)

find_processes() {
  local file pid known=0
  local -A parent=() session=()
  for file in /proc/[0-9]*; do
    pid=${file#/proc/}
    if examine "$pid"; then parent[$pid]=${facts[1]} session[$pid]=${facts[3]}; fi
  done
  while IFS=/ read -r _ _ pid _; do
    job_sessions[${session[$pid]-$$}]=1
  done < <(grep -slzxF "JOBMETA_LOCAL_JOB=$id" /proc/[0-9]*/environ)
  while ((known != ${#job_sessions[@]})); do
    known=${#job_sessions[@]}
    for pid in "${!parent[@]}"; do
      if [[ ${job_sessions[${session[${parent[$pid]}]-none}]-} ]]; then job_sessions[${session[$pid]}]=1; fi
    done
  done
  processes=()
  for pid in "${!session[@]}"; do
    if [[ ${job_sessions[${session[$pid]}]-} && ${session[$pid]} != "$$" ]]; then processes+=("$pid"); fi
  done
}

# They have a second to tidy up. The pause comes first for a script that is only just starting.
stop_processes() {
  local signal
  for signal in TERM 0 0 0 0 0 0 0 0 0 KILL KILL KILL; do
    sleep 0.1
    find_processes
    ((${#processes[@]})) || return 0
    kill "-$signal" "${processes[@]}" 2>/dev/null
  done
}
)bash";

/// Reads the script from its input, announces the job, and runs it once for each index.
inline constexpr std::string_view supervisor_code = R"bash(
name=$1 elements=$2 limit=$3 output=$4 error=$5 conditions=$6
shift 6

note() {
  local line
  printf -v line '%s\t' "${@:2}"
  printf '%s\t%s\t%(%s)T\t%s\n' "$id" "$1" -1 "$line" >>"$log"
}

# give_up REASON
give_up() {
  trap '' TERM
  [[ ! ${has_started-} ]] || stop_processes
  note ended '*' "$1"
  note 'done' failed
  exit
}

# A month's first job is the time to forget what has not changed for a month.
tidy() {
  local folder
  find "$state" -maxdepth 1 -name '*.log' -mtime +31 -delete
  while IFS= read -r folder; do
    is_alive "${folder##*/}" || rm -rf "$folder"
  done < <(find "$state" -mindepth 1 -maxdepth 1 -type d -mtime +1)
}

accept() {
  local condition
  [[ -d $state ]] || (umask 077 && mkdir -p "$state") || exit
  printf -v log '%s/%(%Y-%m)T.log' "$state" -1
  [[ -e $log ]] || tidy
  for condition in $conditions; do
    logged -q "^${condition#*:}"$'\t' || { echo "there is no job ${condition#*:} to depend on"; exit; }
  done
  folder=$(mktemp -d "$state/XXXXXXXX") || exit
  id=${folder##*/}
  trap 'rm -rf "$folder"' EXIT
  trap 'give_up cancelled' TERM
  cat >"$folder/script" && examine $$ && echo "$$ ${facts[19]}" >"$folder/supervisor" || exit
  output=${output:-jobmeta-$id.out}
  error=${error:-$output}
  [[ $output == /* ]] || output=$PWD/$output
  [[ $error == /* ]] || error=$PWD/$error
  note queued "$name" "$elements" "$limit" "${output//[$'\t\n']/?}" "${error//[$'\t\n']/?}" || exit
  echo "Started local job $id"
  exec </dev/null >/dev/null 2>&1
}

# is_met KIND ID: waits until that can be told.
is_met() {
  local pause=0.1 tries=0
  while is_alive "$2"; do
    if [[ $1 == after ]] && logged -q "^$2"$'\trunning\t'; then return; fi
    ((++tries < 20)) || pause=1
    sleep "$pause"
  done
  case $1 in
    afterok) logged -q "^$2"$'\tdone\t.*\tok\t' ;;
    afternotok) logged -q "^$2"$'\tdone\t.*\tfailed\t' ;;
  esac
}

open_outputs() {
  exec 3>"$output" || return
  if [[ $error -ef $output ]]; then exec 4>&3; else exec 4>"$error"; fi
}

# start ID INDEX COMMAND...: runs the command in the submitter's environment, and prints its exit status.
start() {
  (
    eval "$jobmeta_environment"
    export JOBMETA_LOCAL_JOB=$1
    [[ $2 == - ]] || export JOBMETA_ARRAY_INDEX=$2
    exec setsid "${@:3}" >&3 2>&4 3>&- 4>&- 5<&-
  )
  echo $?
}

# 1-5:2,9 is 1 3 5 9.
indices() {
  local range first last step
  [[ $elements ]] || echo -
  for range in ${elements//,/ }; do
    IFS=-: read -r first last step <<<"$range"
    seq "$first" "${step:-1}" "${last:-$first}"
  done
}

accept
for condition in $conditions; do
  is_met "${condition%%:*}" "${condition#*:}" || give_up dependency
done
open_outputs || give_up launch_failure
verdict=ok
for index in $(indices); do
  has_started=yes
  note running "$index"
  exec 5< <(start "$id" "$index" "$@" "$folder/script")
  read -r ${limit:+-t "$limit"} -u 5 status
  case $? in
    0) ;;
    1) status=lost ;;
    *) stop_processes; status=time_limit ;;
  esac
  note ended "$index" "$status"
  [[ $status == 0 ]] || verdict=failed
done
trap '' TERM
note 'done' "$verdict"
)bash";

}  // namespace jobmeta::inline v0_2::detail::local
