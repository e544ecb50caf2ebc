#pragma once

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/limits.hpp"

namespace jobmeta::inline v0_2 {

/// An environment variable.
struct Variable {
  std::string name;
  std::string value;

  bool operator==(const Variable&) const = default;
};

/// What a process can see of its surroundings: this process's own, or one that a caller made up.
class Environment {
 public:
  /// This process's environment, read on each look-up.
  static Environment current() {
    Environment environment;
    environment.is_current_ = true;
    environment.proc_ = "/proc";
    return environment;
  }

  /// No variables and no host name.
  Environment() = default;
  Environment(std::initializer_list<Variable> variables) : variables_(variables) {}

  /// From any range of name-value pairs, such as a std::map.
  template <class Pairs>
  requires requires(const Pairs& pairs) { std::string(pairs.begin()->second); }
  Environment(const Pairs& pairs) {
    for (const auto& [name, value] : pairs) set(std::string(name), std::string(value));
  }

  /// Sets or hides (with an empty value) a variable in this object only.
  Environment& set(std::string name, std::string value) {
    variables_.push_back({std::move(name), std::move(value)});
    return *this;
  }

  Environment& set_host_name(std::string name) {
    host_name_ = std::move(name);
    return *this;
  }

  /// Sets where the files of Linux's /proc are. Without it, a made-up environment has none.
  Environment& set_proc_directory(std::string path) {
    proc_ = std::move(path);
    return *this;
  }

  /// A variable's value, valid until the environment changes. Empty counts as unset.
  std::optional<std::string_view> get(const char* name) const {
    const char* value = nullptr;
    for (const Variable& variable : variables_) {
      if (variable.name == name) value = variable.value.c_str();
    }
    if (value == nullptr && is_current_) value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
  }

  bool has(const char* name) const { return get(name).has_value(); }

  std::optional<std::string> host_name() const {
    if (host_name_ || !is_current_) return host_name_;
    std::array<char, limits::host_name_bytes + 2> name{};
    if (::gethostname(name.data(), name.size() - 1) != 0 || name[0] == '\0') return std::nullopt;
    return name.data();
  }

  /// The POSIX session, which the commands of one terminal or script share.
  std::optional<int> session() const { return is_current_ ? std::optional<int>(::getsid(0)) : std::nullopt; }

  const std::optional<std::string>& proc_directory() const { return proc_; }

 private:
  std::vector<Variable> variables_;
  std::optional<std::string> host_name_;
  std::optional<std::string> proc_;
  bool is_current_ = false;
};

}  // namespace jobmeta::inline v0_2
