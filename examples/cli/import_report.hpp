#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <jobmeta/import.hpp>

#include "json_text.hpp"

// An imported script and its findings, for people and for programs.
namespace cli {

inline std::string findings_text(const std::vector<jobmeta::ScriptFinding>& findings, std::string_view file) {
  std::string text;
  for (const jobmeta::ScriptFinding& finding : findings) text += finding.text(file) + '\n';
  return text;
}

/// The command that writes the same directives, and a comment for each that is unknown.
inline std::string import_text(const jobmeta::ImportedScript& script, std::string_view file) {
  std::string text = "jobmeta script " + script.scheduler;
  for (const jobmeta::ImportedSetting& setting : script.settings)
    text += " " + setting.name + "=" + jobmeta::shell_quote(setting.text);
  for (const jobmeta::OtherDirective& other : script.other)
    text += " \\\n  --raw directive=" + jobmeta::shell_quote(other.text);
  text += '\n';
  for (const jobmeta::ScriptFinding& unknown : script.unknown)
    text += "# unknown: " + unknown.text(file) + '\n';
  return text;
}

inline std::string import_json(const jobmeta::ImportedScript& script) {
  const auto add = [](std::string& list, const std::string& item) {
    list += (list.empty() ? "" : ", ") + item;
  };
  std::string settings;
  std::string other;
  std::string unknown;
  for (const jobmeta::ImportedSetting& setting : script.settings)
    add(settings, json_of(setting.name) + ": " + json_of(setting.text));
  for (const jobmeta::OtherDirective& directive : script.other) add(other, json_of(directive.text));
  for (const jobmeta::ScriptFinding& finding : script.unknown) {
    add(unknown, "{\"name\": " + json_of(finding.name) + ", \"line\": " + std::to_string(finding.line) +
                     ", \"cause\": " + json_of(finding.cause) + "}");
  }
  return "{\n  \"scheduler\": " + json_of(script.scheduler) + ",\n  \"settings\": {" + settings +
         "},\n  \"other\": [" + other + "],\n  \"unknown\": [" + unknown +
         "],\n  \"command\": " + (script.command ? json_of(*script.command) : "null") +
         ",\n  \"body\": " + json_of(script.body) + "\n}\n";
}

}  // namespace cli
