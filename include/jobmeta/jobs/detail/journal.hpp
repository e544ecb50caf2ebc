#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/shell.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/detail/journal_entry.hpp"
#include "jobmeta/jobs/detail/shell.hpp"

namespace jobmeta::inline v0_2::detail {

/// Comes before each of the journal's commands, and gets the journal's name and the site's code as arguments.
inline constexpr std::string_view journal_code = R"bash(
folder=~/.local/state/jobmeta/$1 site_code=$2
umask 077
shopt -s nullglob
export LC_ALL=C
printf -v now '%(%s)T' -1
printf -v log '%s/%(%Y-%m)T.%s.log' "$folder" -1 "${HOSTNAME//\//}"
site() {
  local name
  name=$(eval "$site_code" 2>/dev/null)
  name=${name%%$'\n'*}
  echo "${name:-$HOSTNAME}"
}
# A month's first line is the time to forget what has not changed for a month.
start_log() { [ -e "$log" ] || find "$folder" -type f -mtime +31 -delete; }
collect() {
  local files=("$folder"/inbox/*.end)
  ((${#files[@]})) || return 0
  start_log
  printf '%s\0' "${files[@]}" | xargs -0 cat >>"$log" && printf '%s\0' "${files[@]}" | xargs -0 rm -f
}
)bash";

/// What we remember of jobs for when the scheduler does not, in ~/.local/state/jobmeta on the scheduler's
/// side.
///
/// Appends from several hosts to one file are not safe on NFS. So a job leaves a file of its own in an inbox,
/// and whoever uses the journal next moves those into the log of that month and login host.
class Journal {
 public:
  /// Where and when a submission is made.
  struct Place {
    std::string inbox;
    std::string site;
    std::string directory;
    std::chrono::sys_seconds time;
    std::vector<std::string> variables;  // The names of those that are exported.
  };

  /// What the journal has of some jobs, and the present site's name.
  struct Excerpt {
    std::string site;
    std::chrono::sys_seconds time;
    std::vector<JournalEntry> entries;
  };

  Journal(Shell& shell, const JobClient& client) : shell_(shell), client_(client), traits_(client.traits()) {}

  bool is_kept() const { return !traits_.journal.empty(); }

  /// Nothing if there is no journal, or the home directory cannot be written.
  std::optional<Place> prepare() {
    if (!is_kept()) return std::nullopt;
    const ProgramResult result = run(R"bash(
[ -d "$folder/inbox" ] || mkdir -p "$folder/inbox" || exit
collect
site
[[ $folder$PWD != *$'\n'* ]] || exit
printf '%s\n' "$now" "$folder/inbox" "$PWD"
compgen -e || true

)bash");
    const auto lines = result.lines();
    if (!result.ok() || lines.size() < 4 || !parse_epoch(lines[1])) return std::nullopt;
    return Place{std::string(lines[2]),
                 std::string(lines[0]),
                 std::string(lines[3]),
                 *parse_epoch(lines[1]),
                 {lines.begin() + 4, lines.end()}};
  }

  /// A journal that cannot be written only makes some later answers unknown, so that is no error.
  void add(std::string_view lines) {
    if (!lines.empty()) run(R"(start_log; cat >>"$log")", lines);
  }

  /// `jobs` are as in JobAddress.
  Excerpt read(const std::vector<std::string>& jobs) {
    std::string patterns;
    for (const std::string& job : jobs) append(patterns, {"\t=", job, "\t\n"});
    const ProgramResult result = run(R"bash(
site
printf '%s\n' "$now"
collect
# The lines of a submission have the job; all others have only its token.
files=("$folder"/*.log /dev/null)
grep -ahF -f - "${files[@]}" | cut -f 1 | grep -ahF -f - "${files[@]}"
)bash",
                                     patterns);
    std::string_view text = result.output;
    Excerpt excerpt;
    excerpt.site = take_until(text, '\n');
    excerpt.time = parse_epoch(take_until(text, '\n')).value_or(std::chrono::sys_seconds());
    excerpt.entries = JournalReader::read(text, client_);
    return excerpt;
  }

  void tidy() {
    if (is_kept()) run("collect");
  }

 private:
  ProgramResult run(std::string_view code, std::string_view input = {}) {
    return shell_.run_code(
        "the journal of jobs",
        cat({"set -- ", shell_command({traits_.journal, traits_.site_code}), journal_code, code}), input);
  }

  Shell& shell_;
  const JobClient& client_;
  ClientTraits traits_;
};

}  // namespace jobmeta::inline v0_2::detail
