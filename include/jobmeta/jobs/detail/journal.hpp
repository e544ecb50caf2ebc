#pragma once

#include <fcntl.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/descriptor.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/shell.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/detail/journal_entry.hpp"
#include "jobmeta/jobs/detail/recent_place.hpp"
#include "jobmeta/jobs/detail/shell.hpp"

namespace jobmeta::inline v0_2::detail {

/// Comes before each of the journal's commands, and gets the journal's folder and the site's code as
/// arguments.
inline constexpr std::string_view journal_code = R"bash(
folder=~/$1 site_code=$2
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
    std::string log;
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
    std::optional<RecentPlace> recent;
    if (shell_.can_be_spared()) recent.emplace(folder(), traits_.site_code);
    if (std::optional<Place> place = recent ? if_fresh(place_in(recent->recall())) : std::nullopt)
      return place;
    const ProgramResult result = run(R"bash(
[ -d "$folder/inbox" ] || mkdir -p "$folder/inbox" || exit
collect
site
[[ $log$PWD != *$'\n'* ]] || exit
printf '%s\n' "$now" "$folder/inbox" "$log" "$PWD"
compgen -e || true
)bash");
    if (!result.ok()) return std::nullopt;
    if (recent) recent->keep(result.output);
    return place_in(result.output);
  }

  /// add() for the line of a submission from `place`.
  void add_submission(const Place& place, std::string_view line) {
    const Descriptor log(shell_.can_be_spared() ? ::open(place.log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)
                                                : -1);
    if (log.is_open()) {
      write_all(log.number(), line);
    } else {
      add(line);
    }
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
  static std::optional<Place> place_in(std::string_view answer) {
    const std::vector<std::string_view> lines = split(answer, "\r\n");
    if (lines.size() < 5 || !parse_epoch(lines[1])) return std::nullopt;
    return Place{.inbox = std::string(lines[2]),
                 .log = std::string(lines[3]),
                 .site = std::string(lines[0]),
                 .directory = std::string(lines[4]),
                 .time = *parse_epoch(lines[1]),
                 .variables = {lines.begin() + 5, lines.end()}};
  }

  /// A place that was found in the last few seconds, with the present time.
  static std::optional<Place> if_fresh(std::optional<Place> place) {
    constexpr std::chrono::seconds longest(10);
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    if (!place || now < place->time || now - place->time > longest) return std::nullopt;
    place->time = now;
    return place;
  }

  /// Relative to the home folder.
  std::string folder() const { return ".local/state/jobmeta/" + traits_.journal; }

  ProgramResult run(std::string_view code, std::string_view input = {}) {
    return shell_.run_code("the journal of jobs",
                           cat({"set -- ", shell_command({folder(), traits_.site_code}), journal_code, code}),
                           input);
  }

  Shell& shell_;
  const JobClient& client_;
  ClientTraits traits_;
};

}  // namespace jobmeta::inline v0_2::detail
