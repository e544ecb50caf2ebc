#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/script/dialects/option.hpp"
#include "jobmeta/script/request/request.hpp"

// Values that the rows of several dialects write in the same way. A fault is a Refusal.
namespace jobmeta::inline v0_2::detail {

/// The one value of a row; none if it is empty.
inline Option::Values unless_empty(std::string value) {
  return value.empty() ? Option::Values() : Option::Values{std::move(value)};
}

/// The time limit as `HH:MM:SS`.
inline Option::Values clock_time(const Request& request) {
  return unless_empty(request.time ? clock_text(request.time->count()) : "");
}

inline Option::Values count_value(std::optional<std::int64_t> count, std::string_view unit = "") {
  return unless_empty(count ? cat({*count, unit}) : "");
}

/// The letters by which the schedulers of the qsub family name the events.
inline Option::Values mail_letters(const Request& request) {
  return unless_empty(request.mail_on ? request.mail_on->text("b", "e", "a") : "");
}

inline Option::Values requeue_letter(const Request& request) {
  if (!request.requeue) return {};
  return {*request.requeue ? "y" : "n"};
}

/// The values of the two switches by which other schedulers say that.
inline Option::Values if_requeued(const Request& request) {
  return Option::Values(request.requeue == true ? 1 : 0);
}
inline Option::Values unless_requeued(const Request& request) {
  return Option::Values(request.requeue == false ? 1 : 0);
}

/// For what a scheduler leaves to each site to name.
inline constexpr Option::Unsupported up_to_site{
    "each site names this itself; give the resource a flag in a machine file"};

/// The value of a row that is always written, as its flag alone.
inline Option::Values always(const Request& /*request*/) { return {""}; }

/// For a type that is written only as a part of the dialect's own count of GPUs.
inline void require_gpu_count(const Request& request) {
  if (request.gpu_type && !request.asks_gpus_per_node && !request.asks_gpus_per_task) {
    throw Refusal("gpu_type", "this machine writes the count of GPUs itself; give gpu_type a flag too");
  }
}

/// `text` as a part of a larger directive, in which `others` are the only safe characters beside letters and
/// digits.
inline std::string directive_part(std::string_view resource, const std::string& text,
                                  std::string_view others = "_-.") {
  if (!is_alphanumeric_or(text, others))
    throw Refusal(resource, cat({"it may have only letters, digits and ", others}));
  return text;
}

/// Request::additions, as `:name=value`. A switch is its flag and `when_on`.
inline std::string additions_text(const Request& request, std::string_view when_on = "") {
  std::string text;
  for (const Directive& part : request.additions) {
    append(text, {part.flag, part.value.empty() ? when_on : "=",
                  directive_part(part.resource, part.value, "_-./")});
  }
  return text;
}

/// Whether standard output and error go to one file.
inline bool has_one_file(const Request& request) {
  return request.output && request.error && plain_path(*request.output) == plain_path(*request.error);
}

/// Lists the host of each task, from a `file` that has the job's hosts any number of times.
inline std::string hosts_by_count(std::string_view file, const std::vector<NodeGroup>& groups) {
  std::string count = cat({groups.back().tasks_per_node});
  if (groups.size() > 1)
    count = cat({"++n <= ", groups[0].nodes, " ? ", groups[0].tasks_per_node, " : ", count});
  return cat({"awk '!seen[$1]++ { for (i = ", count, "; i > 0; i--) print $1 }' ", file});
}

}  // namespace jobmeta::inline v0_2::detail
