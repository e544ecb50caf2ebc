#pragma once

#include <string>
#include <string_view>

#include <jobmeta/jobmeta.hpp>

#include "support/test.hpp"

namespace test {

/// Settings from `name=value` words, as the command line gives them.
inline jobmeta::Settings settings(std::string_view words, std::string_view separators = " ") {
  jobmeta::Settings all;
  for (const std::string& word : split(words, separators)) {
    all.push_back({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
  }
  return all;
}

inline jobmeta::Computer built_in(const std::string& name) { return jobmeta::Computer({.scheduler = name}); }

/// A hand-built Slurm machine.
inline jobmeta::Computer with_resources(std::vector<jobmeta::ResourceOptions> resources) {
  jobmeta::Computer computer({.submitter = "sbatch", .pragma = "#SBATCH"});
  computer.define(std::move(resources));
  return computer;
}

/// The directives of a script without their pragma, joined by "; ".
inline std::string directives(const jobmeta::Computer& computer, const jobmeta::Settings& given = {}) {
  const std::string pragma = computer.options().pragma + " ";
  std::string all;
  for (const std::string& line : split(computer.script(given))) {
    if (line.starts_with(pragma)) jobmeta::detail::append_item(all, "; ", line.substr(pragma.size()));
  }
  return all;
}

/// Settings from words that are separated by spaces or, if there is one, by semicolons.
inline jobmeta::Settings settings_in(std::string_view text) {
  return settings(text, text.find(';') == text.npos ? " " : ";");
}

/// The directives of a built-in machine.
inline std::string asked(const std::string& machine, std::string_view text) {
  return directives(built_in(machine), settings_in(text));
}

}  // namespace test
