#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"
#include "jobmeta/jobs/clients/detail/local/code.hpp"
#include "jobmeta/jobs/clients/detail/local/log.hpp"
#include "jobmeta/jobs/clients/detail/local/supervisor.hpp"

namespace jobmeta::inline v0_2::detail::local {

/// The directives, `# name: value`, before a script's first command. They count only if one of them is
/// `tasks`, so that the comments of a script that was written by hand stay comments.
inline Fields directives_of(std::string_view script) {
  Fields directives;
  for (std::string_view line : split(script, "\n")) {
    if (!line.starts_with('#')) break;
    if (!skip(line, "# ")) continue;
    const std::string_view name = take_until(line, ':');
    if (skip(line, " ")) directives.add(name, line);
  }
  return is_digits(directives["tasks"]) ? directives : Fields();
}

/// A directive's value without the quotes and backslashes of the dialect.
inline std::string unquoted(std::string_view value) {
  if (value.size() < 2 || !value.starts_with('"')) return std::string(value);
  std::string text;
  for (std::size_t i = 1; i + 1 < value.size(); ++i) {
    if (value[i] == '\\') ++i;
    text += value[i];
  }
  return text;
}

/// The program that the first line names, with the rest of the line as one argument, as Linux has it.
inline Command interpreter_of(std::string_view script) {
  std::string_view line = take_until(script, '\n');
  if (!skip(line, "#!") || trim(line).empty()) return {"bash"};
  line = trim(line);
  const std::size_t blank = line.find_first_of(blanks);
  if (blank == npos) return {std::string(line)};
  return {std::string(line.substr(0, blank)), std::string(trim(line.substr(blank)))};
}

/// Jobs as background processes of a Linux machine, each under a supervisor that does a scheduler's work.
class Client : public JobClient {
 public:
  std::optional<SeenId> read_id(std::string_view line) const override {
    if (!skip(line, "Started local job ") || !detail::is_job_id(line)) return std::nullopt;
    return SeenId{{std::string(line)}};
  }

  /// The usual submitter, `bash`, stands for the script's own interpreter.
  Invocation submit_command(const Command& submitter, std::string_view script) const override {
    const Fields directives = directives_of(script);
    const auto limit = parse_limit(directives["time"]);
    std::string name = unquoted(directives["name"]);
    std::replace(name.begin(), name.end(), '\t', ' ');
    Invocation invocation{
        .command = {"bash", "--norc", "-p", "-c", std::string(submit_code), "local", name,
                    Indices::parse(directives["array"]).text(), limit ? cat({limit->count()}) : "",
                    unquoted(directives["output"]), unquoted(directives["error"]),
                    conditions_in(directives["dependency"])},
        // These describe a job, or a task, in which we may be running.
        .unset = {"JOBMETA_LOCAL_JOB", "JOBMETA_SUPERVISED", "JOBMETA_ARRAY_INDEX", "OMPI_COMM_WORLD_*",
                  "OMPI_MCA_ess*", "OMPI_MCA_orte_*", "OMPI_UNIVERSE_SIZE", "PMI_*", "PMIX_*", "MPI_LOCAL*",
                  "SLURM_PROCID", "SLURM_STEP*", "FLUX_TASK_*", "FLUX_JOB_SIZE"},
        .set = {cat({"JOBMETA_CODE=", environment_code, common_code, stop_code, supervisor_code})},
        .name = "local"};
    extend(invocation.command, submitter == Command{"bash"} ? interpreter_of(script) : submitter);
    // This tells the script to leave these to the supervisor.
    if (directives.has("array") || directives.has("time") || directives.has("output") ||
        directives.has("error")) {
      invocation.set.emplace_back("JOBMETA_SUPERVISED=yes");
    }
    return invocation;
  }

  Invocation queue_command(const JobQuery& query) const override {
    Invocation invocation = running(queue_code);
    if (query.ids.empty()) invocation.command.emplace_back("all");
    invocation.input = join(query.ids, "\n");
    return invocation;
  }

  std::vector<JobRecord> read_queue(const JobQuery& /*query*/, const ProgramResult& result) const override {
    result.check();
    return read_log(result.output);
  }

  Invocation cancel_command(const JobQuery& query) const override {
    Invocation invocation = running(cancel_code);
    extend(invocation.command, query.ids);
    return invocation;
  }

  ClientTraits traits() const override {
    return {.queue_has_every_element = true, .record_delay = std::chrono::seconds(0)};
  }

 private:
  static Invocation running(std::string_view code) {
    return {.command = {"bash", "--norc", "-p", "-c", cat({common_code, code}), "local"}, .name = "local"};
  }

  /// `afterok:a afterany:b`.
  static std::string conditions_in(std::string_view text) {
    std::string conditions;
    for (std::string_view rest : split(text, ",")) {
      const std::string_view kind = take_until(rest, ':');
      if (!is_one_of(kind, {"afterok", "afterany", "afternotok", "after"}) || rest.empty() ||
          !is_alphanumeric_or(rest, "")) {
        throw ValueError(cat({"dependency: expected the ids of local jobs, found ", excerpt(text)}));
      }
      append_item(conditions, " ", cat({kind, ":", rest}));
    }
    return conditions;
  }
};

}  // namespace jobmeta::inline v0_2::detail::local
