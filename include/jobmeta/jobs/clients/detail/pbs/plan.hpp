#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/fields.hpp"
#include "jobmeta/jobs/clients/detail/pbs/record.hpp"
#include "jobmeta/jobs/clients/detail/pbs/status.hpp"
#include "jobmeta/jobs/detail/options.hpp"

// What a submission to PBS Pro or Torque asked for.
namespace jobmeta::inline v0_2::detail::pbs {

class Planner {
 public:
  Planner(const Submission& submission, const Id& id)
      : submission_(submission), id_(id), words_(submitted_words(submission, "#PBS")) {}

  [[nodiscard]] JobPlan plan() const {
    JobPlan plan;
    if (id_.is_array()) plan.elements = Indices::parse(last(is_torque_array() ? "-t" : "-J"));
    plan.time_limit = parse_limit(value_in(option_values(words_, {"-l"}), "walltime"));
    for (const std::string& attributes : option_values(words_, {"-W"})) {
      const std::string conditions = with_replaced(attributes, "depend=", "");
      extend(plan.must_succeed, jobs_in(conditions, "afterok"));
      extend(plan.must_fail, jobs_in(conditions, "afternotok"));
    }
    plan.output = path('o');
    plan.error = path('e');
    return plan;
  }

 private:
  std::string last(std::string_view option) const { return last_value(words_, option); }

  bool is_torque_array() const { return id_.is_array() && !last("-t").empty(); }

  /// The file of the stream `o` or `e`.
  std::optional<std::string> path(char stream) const {
    stream = joined_stream(stream, last("-j"));
    const std::string_view letter(&stream, 1);
    std::string path = last(cat({"-", letter}));
    if (path.empty()) {
      std::string name = last("-N");
      if (name.empty() && submission_.script_as_argument) return std::nullopt;
      path = cat({name.empty() ? "STDIN" : name, ".", letter, id_.number});
      if (id_.is_array() && !is_torque_array()) path += ".^array_index^";
    }
    if (is_torque_array()) path += "-{index}";
    // Torque's -d and -w move the folder in which a relative path starts.
    const bool is_moved = !path.starts_with('/') && !(last("-d") + last("-w")).empty();
    if (is_moved || is_kept(stream, last("-k"))) return std::nullopt;
    return known_path(path, "{index}");
  }

  const Submission& submission_;
  Id id_;
  std::vector<std::string> words_;
};

}  // namespace jobmeta::inline v0_2::detail::pbs
