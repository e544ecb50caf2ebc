#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "jobmeta/script/formula/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail {

/// The shell variables that some code may read. Arithmetic, `printenv` and `mpirun -x` take a name without a
/// dollar, so every word counts, except the target of an assignment and a part of an option or a path.
class VariableReads {
 public:
  void add(std::string_view code) {
    for (std::size_t at = 0; at < code.size();) {
      const std::string_view name = leading_name(code.substr(at));
      if (name.empty()) {
        ++at;
        continue;
      }
      const char before = at == 0 ? ' ' : code[at - 1];
      at += name.size();
      const bool is_assigned = code.substr(at).starts_with('=') && !code.substr(at).starts_with("==");
      if (contains("${", before) || (!is_assigned && !contains("-./", before))) names_.emplace(name);
    }
  }

  bool has(std::string_view name) const { return names_.contains(name); }

 private:
  std::set<std::string, std::less<>> names_;
};

}  // namespace jobmeta::inline v0_2::detail
