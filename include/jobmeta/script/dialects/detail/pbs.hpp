#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/dialects/detail/amounts.hpp"
#include "jobmeta/script/dialects/detail/row_values.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

// What PBS Pro and Torque share.
namespace jobmeta::inline v0_2::detail::pbs {

/// Inside either kind of quotes everything is literal, and neighbouring pieces join.
inline std::string quote(std::string_view text) {
  if (!text.empty() && is_shell_inert(text)) return std::string(text);
  std::string out = "\"";
  for (const char c : text) out += c == '"' ? std::string_view(R"("'"'")") : std::string_view(&c, 1);
  return out + '"';
}

inline void check_path(std::string_view resource, std::string_view path) {
  if (contains(path, ':')) throw Refusal(resource, "what comes before a colon is taken for a host");
  if (contains(path, '\t')) throw Refusal(resource, "white space is refused in a path");
}

/// A site that takes our directive for the nodes away must write one of its own.
inline void require_own_nodes(const Request& request, std::string_view resource) {
  const auto asks_for_nodes = [](const Directive& directive) {
    return is_one_of(directive.resource, {"nodes", "mpi"}) || contains(directive.flag, "nodes") ||
           contains(directive.flag, "procs") || contains(directive.flag, "select") ||
           contains(directive.flag, "ncpus");
  };
  if (request.is_left_to_site(resource) && request.mpi * request.cores_per_task > 1 &&
      std::ranges::none_of(request.site_directives, asks_for_nodes)) {
    throw Refusal(resource, "the machine hides it, so that nothing would ask for the job's cores");
  }
}

using PathCheck = void (*)(std::string_view resource, std::string_view path);

template <PathCheck Check>
Option::Values output(const Request& request) {
  if (!request.output) return {};
  Check("output", *request.output);
  return {quote(*request.output)};
}

/// The streams are copied to their files at the end, so one would replace the other unless they are joined.
template <PathCheck Check>
Option::Values error(const Request& request) {
  if (!request.error || has_one_file(request)) return {};
  Check("error", *request.error);
  return {quote(*request.error)};
}

inline Option::Values joined_streams(const Request& request) {
  return unless_empty(has_one_file(request) ? "oe" : "");
}

/// `12`, `12[]` or `12[3]`, with or without `.server` and `@server`.
inline bool is_job_id(std::string_view text) {
  if (take_while(text, decimal_digits).empty()) return false;
  if (skip(text, "[")) {
    take_while(text, decimal_digits);
    if (!skip(text, "]")) return false;
  }
  return text.empty() || (text.size() > 1 && contains(".@", text[0]) && is_alphanumeric_or(text, "._-@"));
}

/// PBS ignores the #! line.
inline Option::Values shell(const Request& request) { return {quote(request.shell.front())}; }

/// A job starts in the home directory.
inline constexpr std::string_view enter_directory = "cd \"$PBS_O_WORKDIR\" || exit 1\n";

inline constexpr std::string_view node_file = "\"$PBS_NODEFILE\"";

/// The hosts of the tasks where a site's way of asking leaves open how often each stands in the node file.
inline TaskHosts hosts_by_layout(const Request& request) {
  if (!request.nodes) return {.file = std::string(node_file)};
  return {.lister = hosts_by_count(node_file, request.node_groups())};
}

inline constexpr auto last_options = std::to_array<Option>({
    {"mail", "-M ", &Request::mail},
    {"requeue", "-r ", requeue_letter},
    {"", "-S ", shell},
});

inline Dialect dialect(std::string name, std::vector<Option> options, ScriptBody (*body)(const Request&),
                       std::string array_index) {
  options.insert(options.end(), last_options.begin(), last_options.end());
  return {.name = std::move(name),
          .submitter = "qsub",
          .pragma = "#PBS",
          .reach = DirectiveReach::indented_header,
          .tag = "-",
          .separator = " ",
          .options = std::move(options),
          .body = body,
          .quote = quote,
          .splits_at_commas = true,
          .takes_additions = true,
          .is_job_id = is_job_id,
          .array_index = std::move(array_index),
          .hydra_bootstrap = "pbs",
          .node_file = std::string(node_file)};
}

}  // namespace jobmeta::inline v0_2::detail::pbs
