#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"
#include "jobmeta/jobs/clients/detail/flux/id.hpp"
#include "jobmeta/jobs/clients/detail/flux/record.hpp"
#include "jobmeta/jobs/detail/options.hpp"

namespace jobmeta::inline v0_2::detail::flux {

/// Flux. Each batch job is an instance with jobs of its own, so a job that the present instance does not
/// know is looked for in the one around it.
class Client : public JobClient {
 public:
  std::optional<SeenId> read_id(std::string_view line) const override {
    if (!id_number(line) || contains(line, '.')) return std::nullopt;
    return SeenId{{std::string(line)}, line.starts_with("ƒ")};
  }

  JobAddress address(std::string_view id) const override {
    if (const std::optional<std::uint64_t> number = id_number(id)) return {.job = cat({*number})};
    if (is_words(id)) return {.job = std::string(id)};
    throw ValueError(cat({"expected a Flux job id, such as f5VoQfHH, found ", excerpt(id)}));
  }

  Invocation submit_command(const Command& submitter, std::string_view /*script*/) const override {
    return asking(submitter);
  }

  bool may_have_gone_through(const ProgramResult& result) const override {
    return says_any(result, {"timed out", "connection reset"});
  }

  JobPlan plan(const Submission& submission) const override {
    const std::vector<std::string> words = submitted_words(submission, "# flux:");
    const std::string given = last_value(words, "--output");
    const std::string output = given.empty() ? "flux-{{id}}.out" : given;
    const std::string error = last_value(words, "--error");
    const bool is_moved = !last_value(words, "--cwd").empty();
    return {.output = known_path(output, submission.job, is_moved),
            .error = known_path(error.empty() ? output : error, submission.job, is_moved)};
  }

  Invocation queue_command(const JobQuery& query) const override { return listing({"flux"}, query); }

  std::optional<Invocation> records_command(const JobQuery& query) const override {
    return listing({"flux", "--parent"}, query);
  }

  std::vector<JobRecord> read_queue(const JobQuery& query, const ProgramResult& result) const override {
    check_answer(result, {"JobID "}, "rpc: ");
    const bool has_words = std::any_of(query.ids.begin(), query.ids.end(), is_words);
    std::vector<JobRecord> records;
    for (const Fields& row : read_rows(result.output)) {
      if (!id_number(row["id.f58"])) throw unreadable(result);
      records.push_back(record_of(row));
      if (has_words) records.emplace_back(record_of(row)).report.id = {std::string(row["id.words"])};
    }
    if (result.ok() && records.empty() && !query.ids.empty()) throw unreadable(result);
    return records;
  }

  Invocation cancel_command(const JobQuery& query) const override {
    constexpr const char* code = R"bash(text=$(flux cancel "$@" 2>&1) && exit
printf '%s\n' "$text" >&2
outer=$(printf '%s\n' "$text" | sed -n 's/.* \([^ ]*\): unknown job id$/\1/p')
[ -n "$outer" ] && printf '%s\n' "$outer" | xargs flux --parent cancel)bash";
    return asking(with_ids({"sh", "-c", code, "flux"}, query), "flux");
  }

  ClientTraits traits() const override {
    return {.journal = "flux", .keeps_exit_status = false, .queue_has_paths = false};
  }

 private:
  static std::optional<std::string> known_path(std::string path, const JobId& job, bool is_moved) {
    // A plain f in the id may be due only to the submitter's locale, and then the file has the other letter.
    if (job.id.starts_with("ƒ")) path = with_replaced(path, "{{id}}", job.id);
    const bool is_file = path != "none" && path != "kvs";
    if (!is_file || (is_moved && !path.starts_with('/')) || has_any(path, {"{{", "\\"})) return std::nullopt;
    return path;
  }

  static Invocation asking(const Command& command, const std::string& name = "") {
    return {.command = command, .unset = {"FLUX_HANDLE_*", "FLUX_PYCLI_LOGLEVEL"}, .name = name};
  }

  static Invocation listing(Command command, const JobQuery& query) {
    extend(command, {"jobs", "-n", "-c", "0", "-o", format()});
    if (query.ids.empty()) command.emplace_back("-a");
    return asking(with_ids(command, query));
  }
};

}  // namespace jobmeta::inline v0_2::detail::flux
