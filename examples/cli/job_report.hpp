#pragma once

#include <nlohmann/json.hpp>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <jobmeta/jobs/report.hpp>
#include <jobmeta/jobs/summary.hpp>

#include "table.hpp"

// Reports of jobs, for people and for programs.
namespace cli {

inline std::string reports_table(const std::vector<jobmeta::JobReport>& reports) {
  Table table;
  table.add({"ID", "NAME", "STATE", "EXIT", "FAILED", "WHY", "OUTPUT"});
  const auto or_dash = [](const std::string& text) { return text.empty() ? "-" : text; };
  for (const jobmeta::JobReport& report : reports) {
    table.add({report.id.text(), report.name.value_or("-"), std::string(to_string(report.state)),
               cell(report.exit_code), or_dash(report.failed_elements.text()),
               or_dash(jobmeta::cause(report)), report.output.value_or("-")});
  }
  return table.text();
}

template <class T>
nlohmann::ordered_json or_null(const std::optional<T>& value) {
  return value ? nlohmann::ordered_json(*value) : nullptr;
}

inline nlohmann::ordered_json or_null(const std::optional<std::chrono::sys_seconds>& time) {
  return time ? nlohmann::ordered_json(time->time_since_epoch().count()) : nullptr;
}

inline nlohmann::ordered_json or_null(const std::optional<jobmeta::JobReason>& reason) {
  return reason ? nlohmann::ordered_json(to_string(*reason)) : nullptr;
}

/// A list with one job on each line.
inline std::string reports_json(const std::vector<jobmeta::JobReport>& reports) {
  // One object serves for all, because making its keys takes longer than asking the scheduler.
  nlohmann::ordered_json job;
  std::string text;
  for (const jobmeta::JobReport& report : reports) {
    job["id"] = report.id.text();
    job["name"] = or_null(report.name);
    job["state"] = to_string(report.state);
    job["exit_code"] = or_null(report.exit_code);
    job["reason"] = or_null(report.reason);
    job["signal"] = or_null(report.signal);
    job["output"] = or_null(report.output);
    job["error"] = or_null(report.error);
    job["failed_elements"] = std::vector(report.failed_elements.begin(), report.failed_elements.end());
    job["unknown_elements"] = std::vector(report.unknown_elements.begin(), report.unknown_elements.end());
    job["started"] = or_null(report.started);
    job["ended"] = or_null(report.ended);
    job["hosts"] = or_null(report.hosts);
    job["words"] = report.words;
    text += text.empty() ? "\n  " : ",\n  ";
    text += job.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
  }
  return '[' + text + (text.empty() ? "]\n" : "\n]\n");
}

}  // namespace cli
