#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/lsf/record.hpp"

namespace jobmeta::inline v0_2::detail::lsf {

/// LSF, after its manuals. An id is a job's number, or `7[2]` for an element of an array.
class Client : public JobClient {
 public:
  std::optional<SeenId> read_id(std::string_view line) const override {
    const std::string_view id = skip(line, "Job <") ? take_while(line, decimal_digits) : "";
    if (id.empty() || !line.starts_with("> is submitted")) return std::nullopt;
    return SeenId{{std::string(id)}};
  }

  JobAddress address(std::string_view id) const override {
    std::string_view rest = id;
    const auto number = parse_integer<std::uint64_t>(take_while(rest, decimal_digits));
    std::optional<int> element;
    if (skip(rest, "[")) element = parse_integer<int>(take_while(rest, decimal_digits)).value_or(0);
    if (!number || element == 0 || rest != (element ? "]" : "")) {
      throw ValueError(cat({"expected an LSF job number, found ", excerpt(id)}));
    }
    if (number == 0U) throw ValueError("to LSF, job 0 means all of your jobs");
    return {.job = cat({*number}), .element = element};
  }

  /// These would keep the id off standard output, or have the request only checked.
  Invocation submit_command(const Command& submitter, std::string_view /*script*/) const override {
    return {.command = submitter, .unset = {"BSUB_QUIET", "BSUB_QUIET2", "BSUB_STDERR", "BSUB_CHK_RESREQ"}};
  }

  bool may_have_gone_through(const ProgramResult& result) const override {
    return says_any(result, {"time out", "timed out", "timeout"});
  }

  Invocation queue_command(const JobQuery& query) const override {
    return {.command = with_ids({"bjobs", "-a", "-noheader", "-o", format()}, query),
            .unset = {"LSB_BJOBS_*"}};
  }

  std::vector<JobRecord> read_queue(const JobQuery& /*query*/, const ProgramResult& result) const override {
    const Phrases none{"is not found", "No job found", "No unfinished job found"};
    check_answer(result, none, "Job <");
    std::vector<JobRecord> records;
    for (const std::string_view line : result.lines()) {
      if (const std::optional<Fields> row = read_row(line)) records.push_back(record_of(*row));
    }
    if (records.empty() && !has_any(result.words(), none)) throw unreadable(result);
    return records;
  }

  Invocation cancel_command(const JobQuery& query) const override { return {with_ids({"bkill"}, query)}; }

  ClientTraits traits() const override { return {.queue_has_every_element = true}; }
};

}  // namespace jobmeta::inline v0_2::detail::lsf
