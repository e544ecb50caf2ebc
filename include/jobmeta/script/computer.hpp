#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/detail/machine.hpp"

namespace jobmeta::inline v0_2 {

class Computer;

/// Reads one resource of a Computer, which must outlive it. In a formula it stands for that resource.
class ResourceView {
 public:
  /// The current value: evaluated, rounded and within its limits. Throws ValueError.
  Value value() const;
  std::string text() const { return value().text(); }
  bool has_value() const { return value().has_value(); }
  ResourceOptions options() const;
  DynamicValue reference() const;

  ResourceView(const ResourceView&) = default;
  ResourceView& operator=(const ResourceView&) = delete;

 protected:
  friend class Computer;
  ResourceView(const Computer& computer, std::size_t index) : computer_(&computer), index_(index) {}

  const Computer* computer_;
  std::size_t index_;
};

/// What `computer["name"]` gives.
/// Only the temporary can be assigned to, so that a copy is not mistaken for a value.
class ResourceHandle : public ResourceView {
 public:
  ResourceHandle(const ResourceHandle&) = default;

  /// Sets a constant or a formula; an empty one brings the default back.
  void operator=(const DynamicValue& value) &&;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): that is a cycle, refused when it is read.
  void operator=(const ResourceHandle& other) && { std::move(*this) = other.reference(); }
  void reset() && { std::move(*this) = DynamicValue(); }

 private:
  friend class Computer;
  ResourceHandle(Computer& computer, std::size_t index) : ResourceView(computer, index), target_(&computer) {}

  Computer* target_;
};

/// A machine: resources, and the way they become a job script. A copy is independent, and its formulas follow
/// the copy. Const members leave no state and are safe from many threads. Faults are ValueErrors, and a
/// failed change changes nothing.
class Computer {
 public:
  Computer() : Computer(ComputerOptions{}) {}

  /// A malformed template is an InputError that starts with `origin`.
  explicit Computer(ComputerOptions options, const std::string& origin = "template")
      : machine_(std::move(options), origin) {}

  /// A built-in machine by its name: `Computer("slurm")`.
  template <detail::Text Name>
  explicit Computer(const Name& scheduler) : Computer(ComputerOptions{.scheduler = std::string(scheduler)}) {}

  Computer(const Computer& other) : machine_(other.machine_) {}
  Computer(Computer&&) = default;
  Computer& operator=(const Computer& other) { return *this = Computer(other); }
  Computer& operator=(Computer&&) = default;
  virtual ~Computer() = default;

  /// Adds a resource. Those that it needs or replaces must be there already; see define().
  void add(ResourceOptions resource) {
    if (has(resource.name)) {
      throw ValueError(detail::cat({"there already is a resource called ", resource.name}));
    }
    define({std::move(resource)});
  }

  /// Adds resources, or replaces those of the same names, all at once, so that they can name each other.
  void define(std::vector<ResourceOptions> resources) {
    detail::ResourceTable added;
    for (ResourceOptions& resource : resources) {
      added.put(detail::checked_definition(std::move(resource), identity_));
    }
    for (const ResourceOptions& resource : added.all()) {
      for (const auto* names : {&resource.needs, &resource.replaces}) {
        for (const std::string& name : *names) {
          if (!has(name) && !added.find(name)) {
            throw ValueError(detail::cat({resource.name, ": ", machine_.resources.unknown(name)}));
          }
        }
      }
      if (machine_.parsed_template) detail::refuse_flag(resource);
      check_printable(resource, resource.default_value);
      check_printable(resource, resource.value);
    }
    for (std::size_t i = 0; i < added.size(); ++i) machine_.put(std::move(added[i]));
  }

  bool has(std::string_view name) const { return machine_.resources.find(name).has_value(); }

  /// Names match in any letter case.
  ResourceHandle operator[](std::string_view name) & { return {*this, machine_.resources.index_of(name)}; }
  ResourceView operator[](std::string_view name) const& { return {*this, machine_.resources.index_of(name)}; }
  void operator[](std::string_view name) const&& = delete;

  /// Sets a constant, which is checked now, or a formula, which is checked when it is read.
  void set(std::string_view name, const DynamicValue& value) {
    ResourceOptions& resource = machine_.resources[machine_.resources.index_of(name)];
    DynamicValue formula = value.released_by(identity_);
    detail::Evaluation::check_constant(resource, formula);
    check_printable(resource, formula);
    resource.value = std::move(formula);
  }

  /// The job script. `settings` hold for this call only. With a `command`, the script runs it on all tasks.
  std::string script(const Settings& settings = {}, const Command& command = {}) const {
    return machine_.script(settings, command, identity_);
  }

  /// Whether script() would succeed.
  bool valid(const Settings& settings = {}) const {
    try {
      script(settings);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  /// The exact value of a formula over this Computer's resources.
  Value evaluate(const DynamicValue& formula, const Settings& settings = {}) const {
    return machine_.begin_call(settings, identity_).values.evaluate(formula.released_by(identity_).term());
  }

  /// The names of all resources, sorted.
  std::vector<std::string> arguments() const {
    std::vector<std::string> names;
    for (const ResourceOptions& resource : machine_.resources.all()) names.push_back(resource.name);
    std::sort(names.begin(), names.end());
    return names;
  }

  /// Those that are not optional and have no default, and those that a resource in use needs.
  std::vector<std::string> required(const Settings& settings = {}) const {
    detail::Machine::Call call = machine_.begin_call(settings, identity_);
    return detail::Requirements(call.values).required();
  }

  /// Those that script() still needs a value for.
  std::vector<std::string> missing(const Settings& settings = {}) const {
    detail::Machine::Call call = machine_.begin_call(settings, identity_);
    return detail::Requirements(call.values).missing();
  }

  /// In the order of their definition.
  std::vector<ResourceOptions> resources() const { return machine_.resources.all(); }
  ComputerOptions options() const { return machine_.options; }

  /// The scheduler's way of writing; null if nothing tells which scheduler this machine has.
  const detail::Scheduler* dialect() const { return machine_.dialect; }

  /// Replaces, or adds to, the shell code that follows the directives.
  void set_extra(std::string lines) { machine_.options.extra = std::move(lines); }
  void add_extra(std::string_view lines) {
    std::string& extra = machine_.options.extra;
    detail::append(extra, {extra.empty() || extra.ends_with('\n') ? "" : "\n", lines});
  }

  void set_connection(Connection connection) {
    detail::check_connection(connection);
    machine_.options.connection = std::move(connection);
  }

  /// For the library's own use.
  const detail::Machine& machine() const& { return machine_; }
  void machine() const&& = delete;

 private:
  friend class ResourceView;

  void check_printable(const ResourceOptions& resource, const DynamicValue& value) const {
    if (!value.is_constant() || resource.flag.empty() || !value.term()->constant.is_text()) return;
    std::string line;
    detail::DirectiveLine(machine_.options, machine_.dialect, resource)
        .append_to(line, resource, detail::apply_format(resource, value.term()->constant, true));
  }

  detail::Machine machine_;
  DynamicValue::Owner identity_ = std::make_shared<const char>();
};

inline Value ResourceView::value() const {
  return computer_->machine_.begin_call({}, nullptr).values.value(index_);
}

inline ResourceOptions ResourceView::options() const { return computer_->machine_.resources[index_]; }

inline DynamicValue ResourceView::reference() const {
  return {detail::name_term(computer_->machine_.resources[index_].name), computer_->identity_};
}

inline void ResourceHandle::operator=(const DynamicValue& value) && {
  target_->set(target_->machine().resources[index_].name, value);
}

}  // namespace jobmeta::inline v0_2
