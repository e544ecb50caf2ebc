#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/computer.hpp"
#include "jobmeta/script/formula/operators.hpp"
#include "jobmeta/script/import/detail/analysis.hpp"
#include "jobmeta/script/import/finding.hpp"

// A script beside the limits and the required resources of a site.
namespace jobmeta::inline v0_2::detail {

/// The script's settings as far as the machine has them, with the directives that the machine spells itself.
inline std::vector<ReadSetting> settings_for(const Analysis& analysis, const Computer& machine) {
  const ComputerOptions options = machine.options();
  std::vector<ReadSetting> all;
  for (const ReadSetting& setting : analysis.reading.settings) {
    const bool is_of_launcher = is_one_of(setting.name, {"launcher", "mpi_plugin"});
    if (machine.has(setting.name) && !is_of_launcher) all.push_back(setting);
  }
  const auto add = [&](const std::string& name, std::string_view text, std::size_t line) {
    if (std::ranges::count(all, name, &ReadSetting::name) == 0)
      all.push_back({name, std::string(text.empty() ? "true" : text), line});
  };
  const ReadSetting* chunk = analysis.reading.find("constraint");
  for (const ResourceOptions& resource : machine.resources()) {
    if (resource.flag.starts_with(':') && chunk != nullptr) {
      for (std::string_view part : split(chunk->text, ":")) {
        if (take_until(part, '=') == resource.flag.substr(1)) add(resource.name, part, chunk->line);
      }
    }
    if (resource.flag.empty()) continue;
    const std::string flag =
        resource.flag.starts_with('-') ? resource.flag : resource.tag.value_or(*options.tag) + resource.flag;
    const std::optional<KnownOption> known = find_option(analysis.syntax.options, flag);
    for (const ScriptOption& option : analysis.reading.options) {
      if (option.flag == (known ? known->flag : flag)) add(resource.name, option.value, option.line);
    }
  }
  return all;
}

inline void check_against(const Analysis& analysis, const Computer& machine,
                          std::vector<ScriptFinding>& findings) {
  const std::size_t first_line =
      analysis.scanner.directive_lines.empty() ? 1 : *analysis.scanner.directive_lines.begin();
  if (machine.dialect() && syntax_of(machine.dialect()->name) != nullptr &&
      machine.dialect()->name != analysis.dialect.name) {
    findings.push_back({first_line,
                        cat({"the script is for ", analysis.dialect.name, ", and the machine has ",
                             machine.dialect()->name}),
                        "port it"});
    return;
  }

  // A value that is past a limit is left out, so that the next one shows.
  std::vector<ReadSetting> open = settings_for(analysis, machine);
  std::vector<std::string> reported;
  for (const ScriptFinding& unknown : analysis.reading.unknowns) reported.push_back(unknown.name);
  while (true) {
    Settings given;
    for (const ReadSetting& setting : open) given.push_back({setting.name, setting.text});
    try {
      for (const ReadSetting& setting : open) static_cast<void>(machine.evaluate(named(setting.name), given));
      for (const std::string name : {"nodes", "mpi_per_node", "gpus_per_node", "memory_per_node"}) {
        if (machine.has(name)) static_cast<void>(machine.evaluate(named(name), given));
      }
      for (const std::string& name : machine.missing(given)) {
        if (std::ranges::count(reported, name) > 0) continue;
        findings.push_back({first_line, "this machine requires " + name, "add its directive", name});
      }
      return;
    } catch (const ValueError& error) {
      const std::string name = error.resource().value_or("");
      const auto setting = std::ranges::find(open, name, &ReadSetting::name);
      if (std::ranges::count(reported, name) > 0) return;
      findings.push_back({setting != open.end() ? setting->line : analysis.reading.counts.line, error.what(),
                          "keep to this machine's limits", name});
      if (setting == open.end()) return;
      reported.push_back(name);
      open.erase(setting);
    }
  }
}

}  // namespace jobmeta::inline v0_2::detail
