#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/script/computer.hpp"
#include "jobmeta/script/import/detail/analysis.hpp"
#include "jobmeta/script/import/detail/port/obstacles.hpp"
#include "jobmeta/script/import/finding.hpp"

namespace jobmeta::inline v0_2::detail {

/// The word among `words` for a meaning. Outside an array, a job has only one id.
inline std::optional<std::string_view> word_for(std::span<const SchedulerWord> words, JobFact meaning,
                                                bool is_array) {
  const auto is_id = [](JobFact each) { return each == JobFact::job_id || each == JobFact::array_id; };
  const auto found = std::ranges::find_if(words, [&](const SchedulerWord& each) {
    return !is_array && is_id(meaning) ? is_id(each.meaning) : each.meaning == meaning;
  });
  return found == words.end() ? std::nullopt : std::optional(found->word);
}

/// Turns the settings of a script into those of the same job on another machine.
class SettingsPort {
 public:
  SettingsPort(const Analysis& source, const Computer& machine, const Syntax& syntax, Obstacles& obstacles)
      : source_(source),
        machine_(machine),
        syntax_(syntax),
        obstacles_(obstacles),
        is_same_scheduler_(syntax.scheduler == source.syntax.scheduler) {
    for (const ReadSetting& setting : source.reading.settings) carry(setting);
    keep_cores_together();
    carry_streams();
    carry_other_directives();
  }

  /// The request on the other machine, without what that refuses. Throws ValueError for the caller's own
  /// faults.
  Request request(const Steps& steps) {
    while (true) {
      Settings given = obstacles_.settings;
      for (const ReadSetting& setting : carried_) given.push_back({setting.name, setting.text});
      given.insert(given.end(), code_.begin(), code_.end());
      try {
        return machine_.request(given, steps);
      } catch (const ValueError& error) {
        const auto setting = std::ranges::find(carried_, error.resource().value_or(""), &ReadSetting::name);
        if (setting == carried_.end()) throw;
        obstacles_.add(setting->line, setting->name, error.what());
        carried_.erase(setting);
      }
    }
  }

 private:
  void carry(ReadSetting setting) {
    const std::string& name = setting.name;
    if (obstacles_.is_settled(name) || is_implied(name)) return;
    const std::string shown = cat({name, "=", excerpt(setting.text)});
    const bool is_sites_name =
        is_one_of(name, {"queue", "account", "qos", "reservation", "constraint", "gpu_type"}) ||
        (name == "parallel_environment" && setting.text != "mpi");
    if (is_sites_name)
      return obstacles_.add(setting.line, name, shown + " is a name of the old site", machine_.has(name));
    if (name == "dependency")
      return obstacles_.add(setting.line, name, shown + " names jobs of the old site");
    if (name == "warning")
      return obstacles_.add(setting.line, name, shown + " relies on the script's own handling of the signal",
                            false);
    if (name == "directory" &&
        (contains(setting.text, '$') || contains(setting.text, source_.syntax.pattern_mark))) {
      return obstacles_.add(setting.line, name, shown + " has a pattern that only the old scheduler expands");
    }
    if (name == "output" || name == "error") {
      const std::optional<std::string> path = ported_path(setting.text);
      if (!path)
        return obstacles_.add(setting.line, name,
                              cat({shown, " has a pattern that ", syntax_.scheduler, " lacks"}));
      setting.text = *path;
    }
    carried_.push_back(setting);
  }

  /// Whether the other machine decides it, or it follows from the counts that the job has there.
  bool is_implied(std::string_view name) const {
    const Request& request = *source_.request;
    const auto gives = [&](std::string_view other) { return obstacles_.is_given(other); };
    if (name == "mpi") return gives("nodes") && gives("mpi_per_node");
    if (name == "nodes") return request.mpi == 1 || gives("mpi_per_node");
    if (name == "mpi_per_node")
      return (request.asks_nodes && request.is_even()) || request.mpi == 1 || gives("nodes") || gives("mpi");
    if (name == "memory_per_node" || name == "memory_per_core")
      return gives("memory_per_node") || gives("memory_per_core");
    if (name == "gpus_per_node" || name == "gpus_per_task")
      return gives("gpus_per_node") || gives("gpus_per_task");
    if (name == "parallel_environment") return source_.reading.find(name)->text == "mpi";
    return is_one_of(name, {"launcher", "select", "book_by"}) ||
           (name == "mpi_plugin" && !is_same_scheduler_);
  }

  std::optional<std::string> ported_path(std::string_view path) const {
    if (is_same_scheduler_) return std::string(path);
    const Syntax& old = source_.syntax;
    const bool is_array = source_.request->is_array;
    std::string ported;
    while (!path.empty()) {
      const auto pattern = std::ranges::find_if(
          old.patterns, [&](const SchedulerWord& each) { return path.starts_with(each.word); });
      if (pattern == old.patterns.end()) {
        const bool is_mark = path.starts_with(old.pattern_mark) ||
                             (!syntax_.pattern_mark.empty() && path.starts_with(syntax_.pattern_mark));
        if (is_mark) return std::nullopt;
        ported += path.front();
        path.remove_prefix(1);
        continue;
      }
      path.remove_prefix(pattern->word.size());
      std::optional<std::string_view> word = word_for(syntax_.patterns, pattern->meaning, is_array);
      const std::optional<std::string>& name = source_.request->jobname;
      if (!word && pattern->meaning == JobFact::job_name && name && !obstacles_.is_given("jobname"))
        word = *name;
      if (!word) return std::nullopt;
      ported += *word;
    }
    // Torque adds the index by itself, and a scheduler that has a pattern for it does not.
    const auto index = word_for(syntax_.patterns, JobFact::array_index, true);
    if (is_array && index && !word_for(old.patterns, JobFact::array_index, true))
      append(ported, {"-", *index});
    return ported;
  }

  /// A script that starts no tasks uses only the cores of the node that it runs on.
  void keep_cores_together() {
    const Request& request = *source_.request;
    if (!source_.stated.slots || !source_.body.launches.empty() || request.nodes ||
        !source_.reading.unknowns.empty())
      return;
    if (!obstacles_.is_settled("nodes") && !obstacles_.is_given("mpi_per_node"))
      carried_.push_back({"nodes", "1", source_.stated.line});
  }

  /// The job keeps its one file for both streams, its folder and the submitter's environment.
  void carry_streams() {
    const Reading& reading = source_.reading;
    if (reading.joins_streams && !syntax_.joins_streams && reading.find("error") == nullptr &&
        !obstacles_.is_settled("error")) {
      const auto given = std::ranges::find(obstacles_.settings, "output", &Setting::name);
      const auto output = std::ranges::find(carried_, "output", &ReadSetting::name);
      if (given != obstacles_.settings.end()) code_.push_back({"error", given->value});
      if (output != carried_.end()) carried_.push_back({"error", output->text, output->line});
    }
    const bool returns = std::ranges::any_of(
        source_.script.outline.commands,
        [&](const SimpleCommand& command) { return enters_submit_directory(source_, command); });
    if (reading.starts_at_home && !returns && !obstacles_.is_settled("directory"))
      code_.push_back({"directory", raw("\"$HOME\"")});

    const std::string_view old = source_.syntax.export_all;
    const bool exports = old.empty() || std::ranges::count(reading.options, old, &ScriptOption::flag) > 0;
    if (exports && !syntax_.export_all.empty() && !obstacles_.is_settled(syntax_.export_all.substr(1))) {
      code_.push_back({"directive", raw(syntax_.export_all)});
    }
  }

  void carry_other_directives() {
    const Reading& reading = source_.reading;
    for (const ScriptFinding& unknown : reading.unknowns) {
      if (!is_implied(unknown.name)) obstacles_.add(unknown.line, unknown.name, unknown.cause);
    }
    for (const ScriptOption& option : reading.options) {
      const bool joins = option.flag == "-j" && reading.joins_streams && syntax_.joins_streams;
      if (option.is_used || option.is_unknown || joins || option.flag == source_.syntax.export_all) continue;
      std::string name = option.flag.substr(option.flag.rfind(' ') + 1);
      name.erase(0, name.find_first_not_of('-'));
      if (obstacles_.is_settled(name)) continue;
      if (is_same_scheduler_) {
        code_.push_back({"directive", raw(option.written)});
      } else {
        obstacles_.add(option.line, name,
                       cat({excerpt(option.written), " has no equivalent on ", syntax_.scheduler}),
                       machine_.has(name));
      }
    }
  }

  const Analysis& source_;
  const Computer& machine_;
  const Syntax& syntax_;
  Obstacles& obstacles_;
  bool is_same_scheduler_;
  std::vector<ReadSetting> carried_;
  Settings code_;
};

}  // namespace jobmeta::inline v0_2::detail
