#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <jobmeta/jobs/report.hpp>
#include <jobmeta/jobs/summary.hpp>

#include "json_text.hpp"
#include "table.hpp"

// Reports of jobs, for people and for programs.
namespace cli {

inline std::string reports_table(const std::vector<jobmeta::JobReport>& reports) {
  Table table;
  table.add({"ID", "NAME", "STATE", "EXIT", "FAILED", "WHY", "OUTPUT"});
  const auto or_dash = [](std::string_view text) { return text.empty() ? "-" : text; };
  for (const jobmeta::JobReport& report : reports) {
    table.add({report.id.text(), cell(report.name), to_string(report.state), cell(report.exit_code),
               or_dash(report.failed_elements.text()), or_dash(jobmeta::cause(report)), cell(report.output)});
  }
  return table.text();
}

// The JSON is put together by hand, since a tree for each of thousands of jobs takes as long as asking the
// queue.
inline std::string json_of(int number) { return std::to_string(number); }
inline std::string json_of(jobmeta::JobReason reason) { return json_of(to_string(reason)); }
inline std::string json_of(std::chrono::sys_seconds time) {
  return std::to_string(time.time_since_epoch().count());
}

inline std::string json_of(const jobmeta::Indices& indices) {
  std::string list;
  for (const int index : indices) list += (list.empty() ? "" : ", ") + json_of(index);
  return '[' + list + ']';
}

template <class T>
std::string json_of(const std::optional<T>& value) {
  return value ? json_of(*value) : "null";
}

/// A list with one job on each line.
inline std::string reports_json(const std::vector<jobmeta::JobReport>& reports) {
  constexpr std::size_t usual_bytes_of_a_job = 400;
  std::string text = "[";
  text.reserve(reports.size() * usual_bytes_of_a_job);
  const auto add = [&](std::string_view key, const auto& value) {
    text.append(", \"").append(key).append("\": ").append(json_of(value));
  };
  for (const jobmeta::JobReport& report : reports) {
    text.append(&report == reports.data() ? "\n" : ",\n")
        .append("  {\"id\": ")
        .append(json_of(report.id.text()));
    add("name", report.name);
    add("state", to_string(report.state));
    add("exit_code", report.exit_code);
    add("reason", report.reason);
    add("signal", report.signal);
    add("output", report.output);
    add("error", report.error);
    add("failed_elements", report.failed_elements);
    add("unknown_elements", report.unknown_elements);
    add("started", report.started);
    add("ended", report.ended);
    add("hosts", report.hosts);
    add("words", report.words);
    text += '}';
  }
  text += reports.empty() ? "]\n" : "\n]\n";
  return text;
}

}  // namespace cli
