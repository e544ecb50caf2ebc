#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "cluster/cluster.hpp"
#include "support/variable.hpp"

// Stand-ins for a scheduler's programs and for time. tests/cluster has the real schedulers and a real ssh.
namespace test {

/// A machine whose Slurm programs are all the shell code `answer`, reached through a stand-in for ssh.
/// They run in a folder that is also their home, and know their name as `$program`.
class FakeSite {
 public:
  explicit FakeSite(std::string_view answer, jobmeta::ComputerOptions options = {}) {
    for (const char* name : {"sbatch", "squeue", "sacct", "scancel"}) {
      folder.write(name, cat({"#!/bin/bash\nprogram=", name, "\necho \"$program $*\" >>calls\n", answer}));
    }
    const std::string ssh = folder.write(
        "ssh",
        cat({"#!/bin/sh\ncd ", folder.path(), "\necho ssh >>calls; echo Welcome; echo 900 hours left >&2\n",
             "while [ $# -gt 1 ]; do shift; done\n. ./profile\nHOME=$PWD PATH=$PWD:$PATH exec sh -c "
             "\"$1\""}));
    folder.write("profile", "");
    folder.write("calls", "");
    options.scheduler = "slurm";
    options.connection.host = "site";
    options.connection.ssh = ssh;
    computer = jobmeta::Computer(options);
  }

  std::string file(std::string_view name) const { return read(folder / name); }

  /// The programs that have run, in order.
  Strings programs() const {
    Strings names;
    for (const std::string& call : split(file("calls"))) names.push_back(split(call, " ").front());
    return names;
  }

  Folder folder;
  jobmeta::Computer computer;
};

/// A job as squeue shows it.
struct Queued {
  std::string job;
  std::string state;
  std::string exit_code = "0";
  std::string array{};
  std::string index = "N/A";
  std::string reason = "None";
  std::string dependency = "(null)";
  std::string output{};

  std::string row() const {
    const Strings fields{job,          array.empty() ? job : array,
                         index,        state,
                         reason,       exit_code,
                         "1798890000", "1798890060",
                         "10:00",      "node[01-02]",
                         "node01",     dependency,
                         "me",         "a|b",
                         "/x",         output,
                         output};
    std::string text;
    for (const std::string& field : fields) text += field + '\x1f';
    return text + '\n';
  }
};

/// A row of sacct, from its fields with bars between them.
inline std::string recorded(std::string fields) { return replaced(std::move(fields) + "|\n", "|", "\x1f"); }

/// Shell code for a Slurm that shows the files `queue` and `records`, and has no accounting without the
/// latter. Every job is number 7, and its text goes to the file `script`.
inline constexpr std::string_view slurm_from_files = R"(case $program in
  squeue) cat queue 2>/dev/null || true ;;
  sacct) cat records 2>/dev/null || { echo 'Slurm accounting storage is disabled' >&2; exit 1; } ;;
  sbatch) cat >script; chmod +x script; echo Submitted batch job 7 ;;
esac)";

/// Time that passes only in pauses.
class FakeTime {
 public:
  jobmeta::WaitClock clock() {
    return {[this] { return now_; },
            [this](jobmeta::WaitClock::Time time) {
              now_ = time;
              ++pauses;
              on_pause();
            }};
  }

  std::chrono::seconds passed() const {
    return std::chrono::duration_cast<std::chrono::seconds>(now_.time_since_epoch());
  }

  std::function<void()> on_pause = [] {};
  int pauses = 0;

 private:
  jobmeta::WaitClock::Time now_{};
};

/// `local`, with a folder that is both the current one and the home.
struct LocalSite {
  WorkFolder folder;
  Variable home{"HOME", folder.path()};
  jobmeta::Computer computer = built_in("local");

  jobmeta::JobReport finish(const jobmeta::JobId& job) const {
    return jobmeta::wait_all(computer, {job}, std::chrono::minutes(2)).front();
  }

  jobmeta::JobId start(std::string_view request, const std::string& code) const {
    return jobmeta::submit(computer, settings(request), {"bash", "-c", code});
  }
};

}  // namespace test
