#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/limits.hpp"

namespace jobmeta::inline v0_2 {

/// An environment variable.
struct Variable {
  std::string name;
  std::string value;

  bool operator==(const Variable&) const = default;
};

/// What a process can see of its surroundings: this process's own, or one that a caller made up.
/// An empty variable counts as unset.
class Environment {
 public:
  /// A variable's value. A null pointer, which getenv() returns for an unset variable, leaves it unset.
  struct Text {
    Text(const char* value) : text(value != nullptr ? value : "") {}

    template <class T>
    requires(std::constructible_from<std::string, T> && !std::convertible_to<T, const char*>)
        Text(const T& value)
        : text(value) {}

    std::string text;
  };

  /// One item of `Environment{{"RANK", "0"}, {"WORLD_SIZE", "2"}}`.
  struct Item {
    Item(TextView name, Text value) : variable{std::string(name), std::move(value.text)} {}
    Item(Variable whole) : variable(std::move(whole)) {}

    Variable variable;
  };

  /// This process's environment, read on each look-up.
  [[nodiscard]] static Environment current() {
    Environment environment;
    environment.is_current_ = true;
    environment.proc_ = "/proc";
    return environment;
  }

  /// No variables and no host name.
  Environment() = default;

  Environment(std::initializer_list<Item> items) {
    for (const Item& item : items) variables_.push_back(item.variable);
  }

  /// From any range of name-value pairs, such as a std::map.
  template <class Pairs>
  requires requires(const Pairs& pairs) { std::string(pairs.begin()->second); }
  Environment(const Pairs& pairs) {
    for (const auto& [name, value] : pairs) set(name, value);
  }

  /// Sets or hides (with an empty value) a variable in this object only.
  Environment& set(TextView name, Text value) & {
    variables_.push_back({std::string(name), std::move(value.text)});
    return *this;
  }

  Environment& set_host_name(TextView name) & {
    host_name_ = name;
    return *this;
  }

  /// Sets where the files of Linux's /proc are. Without it, a made-up environment has none.
  Environment& set_proc_directory(const FilePath& path) & {
    proc_ = path;
    return *this;
  }

  // A temporary is passed on by value, so that no reference outlives it.
  [[nodiscard]] Environment set(TextView name, Text value) && {
    return std::move(set(name, std::move(value)));
  }
  [[nodiscard]] Environment set_host_name(TextView name) && { return std::move(set_host_name(name)); }
  [[nodiscard]] Environment set_proc_directory(const FilePath& path) && {
    return std::move(set_proc_directory(path));
  }

  /// A variable's value, valid until the environment changes.
  [[nodiscard]] std::optional<std::string_view> get(TextView name) const& {
    const std::string_view value = look_up(name);
    return value.empty() ? std::nullopt : std::optional(value);
  }

  /// A temporary gives a copy.
  [[nodiscard]] std::optional<std::string> get(TextView name) const&& {
    return std::optional<std::string>(get(name));
  }

  [[nodiscard]] bool has(TextView name) const { return !look_up(name).empty(); }

  /// Whether this process itself has the variable, and it is empty. To a few, that is not the same as unset.
  [[nodiscard]] bool is_blank(TextView name) const {
    const char* own = is_current_ && !has(name) ? std::getenv(std::string(name).c_str()) : nullptr;
    return own != nullptr && *own == '\0';
  }

  [[nodiscard]] std::optional<std::string> host_name() const {
    if (host_name_ || !is_current_) return host_name_;
    std::array<char, limits::host_name_bytes + 2> name{};
    if (::gethostname(name.data(), name.size() - 1) != 0 || name[0] == '\0') return std::nullopt;
    return name.data();
  }

  /// The POSIX session, which the commands of one terminal or script share.
  [[nodiscard]] std::optional<int> session() const {
    return is_current_ ? std::optional<int>(::getsid(0)) : std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> proc_directory() const { return proc_; }

 private:
  std::string_view look_up(std::string_view name) const {
    const auto latest = std::find_if(variables_.rbegin(), variables_.rend(),
                                     [&](const Variable& variable) { return variable.name == name; });
    if (latest != variables_.rend()) return latest->value;
    const char* own = is_current_ ? std::getenv(std::string(name).c_str()) : nullptr;
    return own != nullptr ? own : "";
  }

  std::vector<Variable> variables_;
  std::optional<std::string> host_name_;
  std::optional<std::string> proc_;
  bool is_current_ = false;
};

}  // namespace jobmeta::inline v0_2
