#pragma once

#include <string>

#include <jobmeta/jobs.hpp>

#include "support/test.hpp"

namespace test {

/// A report's state, then those of its reason, exit code and failed elements that it has.
inline std::string outcome(const jobmeta::JobReport& report) {
  std::string text(to_string(report.state));
  if (report.reason) text += cat({" ", to_string(*report.reason)});
  if (report.exit_code) text += cat({" ", *report.exit_code});
  if (!report.failed_elements.empty()) text += cat({" [", report.failed_elements.text(), "]"});
  return text;
}

}  // namespace test
