#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/dialects/detail/amounts.hpp"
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

/// The layout is one directive, which a site cannot take apart.
inline void keep_layout_whole(const Request& request) {
  for (const char* resource : {"mpi", "omp", "nodes", "mpi_per_node"}) {
    if (request.is_left_to_site(resource)) {
      throw Refusal(resource, "it is part of a larger directive, so it cannot have a flag or be hidden");
    }
  }
}

inline Option::Values path(std::string_view resource, const std::optional<std::string>& file,
                           std::string_view refused_blanks) {
  if (!file) return {};
  if (contains(*file, ':')) throw Refusal(resource, "what comes before a colon is taken for a host");
  if (contains_any(*file, refused_blanks)) throw Refusal(resource, "white space is refused in a path");
  return {quote(*file)};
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

inline Dialect dialect(std::string name, std::vector<Option> options, ScriptBody (*body)(const Request&),
                       std::string array_index) {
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
          .is_job_id = is_job_id,
          .array_index = std::move(array_index)};
}

}  // namespace jobmeta::inline v0_2::detail::pbs
