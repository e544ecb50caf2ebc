#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/slurm/text.hpp"
#include "jobmeta/jobs/detail/options.hpp"

// What a submission to Slurm asks for.
namespace jobmeta::inline v0_2::detail::slurm {

inline JobPlan plan_of(const Submission& submission) {
  const std::vector<std::string> words = submitted_words(submission, "#SBATCH");
  JobPlan plan{.elements = Indices::parse(last_value(words, "--array", "-a")),
               .time_limit = parse_time_limit(last_value(words, "--time", "-t"))};

  const std::string dependency = last_value(words, "--dependency", "-d");
  for (const Condition& condition : conditions_in(dependency)) {
    if (needs_only_one(dependency)) break;

    if (condition.kind == "afterok") plan.must_succeed.push_back(condition.job);
    if (condition.kind == "afternotok") plan.must_fail.push_back(condition.job);
  }

  const bool is_array = !plan.elements.empty();
  const std::string name = last_value(words, "--job-name", "-J");
  const std::string directory = last_value(words, "--chdir", "-D");
  const PathFacts facts{.job = is_array ? std::string_view() : submission.job.id,
                        .array = submission.job.id,
                        .index = is_array ? "{index}" : no_index,
                        .name = name,
                        .directory = directory};
  const auto path_of = [&](const std::string& pattern) {
    // The words have lost their quotes, and with them the meaning of a backslash.
    return contains(pattern, '\\') ? std::nullopt : real_path(pattern, facts);
  };
  const std::string output = last_value(words, "--output", "-o");
  const std::string error = last_value(words, "--error", "-e");
  const std::string usual = is_array ? "slurm-%A_%a.out" : "slurm-%j.out";
  const auto is_exported = [&](std::string_view variable) {
    return std::ranges::count(submission.variables, variable) > 0;
  };
  // A variable decides where no directive does, and leaves the path unknown.
  if (is_exported("SBATCH_ARRAY_INX") && !is_array) return plan;
  if (!output.empty() || !is_exported("SBATCH_OUTPUT"))
    plan.output = path_of(output.empty() ? usual : output);
  if (!error.empty() || !is_exported("SBATCH_ERROR"))
    plan.error = error.empty() ? plan.output : path_of(error);
  return plan;
}

}  // namespace jobmeta::inline v0_2::detail::slurm
