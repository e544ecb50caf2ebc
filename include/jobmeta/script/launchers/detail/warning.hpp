#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"

// The bash code by which SIGUSR1 reaches the tasks, and the job's own trap, before the time limit.
namespace jobmeta::inline v0_2::detail::warning {

/// Until the tasks start, the signal must not end the script.
inline constexpr std::string_view early_trap = "JOBMETA_WARNED=\ntrap JOBMETA_WARNED=yes USR1\n";

/// A step that started after the signal would never get it.
inline constexpr std::string_view lateness_check = R"sh([ ! "$JOBMETA_WARNED" ] || [ $JOBMETA_STATUS != 0 ] ||
  { echo 'the warning of the time limit came before a command could start' >&2; JOBMETA_STATUS=1; }
)sh";

/// Sends the signal where the scheduler does not. It is no child of the script, so that `wait` does not wait
/// for it, and it ends when the script does.
inline std::string timer(std::chrono::seconds delay) {
  return cat({"( (timeout ", delay.count(),
              " tail --pid=$$ -f /dev/null || [ $? != 124 ] || kill -USR1 $$) >/dev/null 2>&1 & )\n"});
}

inline constexpr std::string_view signal_launchers = "kill -USR1 $JOBMETA_PIDS";

/// Puts `sender`, which signals the tasks, in front of any trap that the job has set by now.
inline std::string relay(std::string_view sender) {
  return cat({"relay_warning() { trap 'JOBMETA_WARNED=yes JOBMETA_WOKEN=yes; ", sender,
              R"sh( 2>/dev/null || true; '"${3-}" USR1; }
eval "relay_warning $(trap -p USR1)"
)sh"});
}

/// Waits for the process `$pid`. A trap runs at once during `wait`, which then has to start again.
inline constexpr std::string_view wait = R"sh(  JOBMETA_WOKEN=yes
  while [ "$JOBMETA_WOKEN" ]; do
    JOBMETA_WOKEN='' status=0
    wait "$pid" || status=$?
  done
  [ "$status" = 0 ] || JOBMETA_STATUS=$status
)sh";

}  // namespace jobmeta::inline v0_2::detail::warning
