#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "jobmeta/script/formula/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail {

/// How often some code may read each shell variable. Arithmetic, `printenv` and `mpirun -x` take a name
/// without a dollar, so every word counts, except an option and the target of an assignment.
class VariableReads {
 public:
  VariableReads() = default;
  explicit VariableReads(std::string_view code) { add(code); }

  void add(std::string_view code) {
    for (std::size_t at = 0; at < code.size();) {
      const std::string_view name = leading_name(code.substr(at));
      if (name.empty()) {
        ++at;
        continue;
      }
      const std::string_view before = code.substr(0, at);
      at += name.size();
      const bool is_expanded = before.ends_with('$') || before.ends_with('{');
      const bool is_assigned = code.substr(at).starts_with('=') && !code.substr(at).starts_with("==");
      const bool is_option = before.ends_with(" -") || before.ends_with(" --");
      if (is_expanded || !(is_assigned || is_option)) ++counts_[std::string(name)];
    }
  }

  std::size_t count(std::string_view name) const {
    const auto found = counts_.find(name);
    return found == counts_.end() ? 0 : found->second;
  }

 private:
  std::map<std::string, std::size_t, std::less<>> counts_;
};

}  // namespace jobmeta::inline v0_2::detail
