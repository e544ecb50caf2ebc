#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/reports.hpp"
#include "support/scripts.hpp"
#include "support/variable.hpp"

namespace test {

/// A machine whose scheduler's programs give the answers in turn, and fail if they are called more often.
/// It is this process's home and PATH while it lasts.
class Replay {
 public:
  Replay(const std::string& scheduler, const std::vector<jobmeta::ProgramResult>& answers)
      : computer(built_in(scheduler)) {
    for (const std::string& program : split("qsub qstat qselect qacct qdel bsub bjobs bkill flux", " ")) {
      folder.write(program, R"sh(#!/bin/bash
echo "${0##*/} $*" >>~/calls
turn=~/$(wc -l <~/calls)
env >"$turn.variables"
[ -e "$turn.status" ] || { echo "one call too many" >&2; exit 99; }
cat "$turn.output"
cat "$turn.errors" >&2
exit "$(<"$turn.status")"
)sh");
    }
    folder.write("calls", "");
    for (std::size_t i = 0; i < answers.size(); ++i) {
      folder.write(cat({i + 1, ".status"}), cat({answers[i].status}));
      folder.write(cat({i + 1, ".output"}), answers[i].output);
      folder.write(cat({i + 1, ".errors"}), answers[i].errors);
    }
  }

  jobmeta::JobReport report(const std::string& id) const {
    return jobmeta::inspect(computer, {{id}}).front();
  }
  Strings calls() const { return split(read(folder / "calls")); }

  /// The environment of the first call.
  std::string variables() const { return "\n" + read(folder / "1.variables"); }

  Folder folder;
  jobmeta::Computer computer;

 private:
  Variable home_{"HOME", folder.path()};
  Variable path_{"PATH", folder.path() + ":/usr/bin:/bin"};
};

/// The report of job 7, from the answers.
inline jobmeta::JobReport replayed(const std::string& scheduler,
                                   const std::vector<jobmeta::ProgramResult>& answers) {
  return Replay(scheduler, answers).report("7");
}

/// What a client reads from the submission of a script with these directives.
inline jobmeta::JobPlan plan_for(const std::string& scheduler, const std::string& id,
                                 const std::string& directives, std::string_view output = "") {
  const std::string script = cat({"#!/bin/bash\n", directives, "\ntrue\n"});
  return jobmeta::detail::client_of(built_in(scheduler))->plan({{id}, {"submit"}, script, output});
}

}  // namespace test
