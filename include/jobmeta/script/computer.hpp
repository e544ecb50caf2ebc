#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/script/computer_options.hpp"
#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/detail/computer_setup.hpp"
#include "jobmeta/script/request/request.hpp"
#include "jobmeta/script/writers/detail/built_in_writer.hpp"
#include "jobmeta/script/writers/detail/hand_writer.hpp"
#include "jobmeta/script/writers/detail/template_writer.hpp"

namespace jobmeta::inline v0_2 {

class Computer;

namespace detail {
inline const ComputerData& data_of(const Computer& computer);
}

/// Reads one resource of a Computer, which must outlive it. In a formula it stands for that resource.
class ResourceView {
 public:
  /// The current value: evaluated, rounded and within its limits. Throws ValueError.
  [[nodiscard]] Value value() const;
  [[nodiscard]] std::string text() const { return value().text(); }
  [[nodiscard]] bool has_value() const { return value().has_value(); }
  [[nodiscard]] ResourceOptions options() const;
  [[nodiscard]] DynamicValue reference() const;

  ResourceView(const ResourceView&) = default;
  ResourceView& operator=(const ResourceView&) = delete;

  /// Writes text() to a std::ostream.
  template <OutputStream Stream>
  friend Stream& operator<<(Stream& stream, const ResourceView& resource) {
    return stream << resource.value();
  }

 protected:
  friend class Computer;
  ResourceView(const Computer& computer, std::string name) : computer_(&computer), name_(std::move(name)) {}

  const Computer* computer_;
  std::string name_;
};

/// What `computer["name"]` gives. Only the temporary can be assigned to, so that a copy is not mistaken for a
/// value.
class ResourceHandle : public ResourceView {
 public:
  ResourceHandle(const ResourceHandle&) = default;

  /// Sets a constant or a formula; an empty one brings the default back.
  void operator=(const DynamicValue& value) &&;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): that is a cycle, refused when it is read.
  void operator=(const ResourceHandle& other) && { std::move(*this) = other.reference(); }
  void reset() && { std::move(*this) = DynamicValue(); }

  void operator=(const DynamicValue&) & = delete;  // Assign to computer[name] itself, not to a copy of it.

 private:
  friend class Computer;
  ResourceHandle(Computer& computer, std::string name)
      : ResourceView(computer, std::move(name)), target_(&computer) {}

  Computer* target_;
};

/// A machine: resources, and the way they become a job script. A copy is independent, and its formulas follow
/// the copy. Const members leave no state and are safe from many threads. Faults are ValueErrors, and a
/// failed change changes nothing.
class Computer {
  // There are three ways to write a script. This calls `use` with the one that this Computer takes.
  template <class Use>
  auto with_writer(const Settings& settings, const Use& use) const {
    const detail::Call call(data_, settings, identity_);
    if (data_.job_template) return use(detail::TemplateWriter(data_, call));
    if (data_.is_built_in()) return use(detail::BuiltInWriter(data_, call));
    return use(detail::HandWriter(data_, call));
  }

 public:
  Computer() : Computer(ComputerOptions{}) {}

  /// A malformed template is an InputError that starts with `origin`.
  explicit Computer(ComputerOptions options, const std::string& origin = "template")
      : data_(detail::computer_data(std::move(options), origin)) {}

  /// A built-in machine by its name: `Computer("slurm")`.
  template <detail::Text Name>
  explicit Computer(const Name& scheduler)
      : data_(detail::built_in_data(std::string(TextView(scheduler)))),
        write_script_(&Computer::built_in_script) {}

  Computer(const Computer& other) : data_(other.data_), write_script_(other.write_script_) {}
  Computer& operator=(const Computer& other) { return *this = Computer(other); }

  /// `other` is left without resources, as if it were new.
  Computer(Computer&& other) noexcept
      : data_(std::exchange(other.data_, {})),
        identity_(std::move(other.identity_)),
        write_script_(std::exchange(other.write_script_, &Computer::any_script)) {}

  Computer& operator=(Computer&& other) noexcept {
    data_ = std::exchange(other.data_, {});
    identity_ = std::exchange(other.identity_, {});
    write_script_ = std::exchange(other.write_script_, &Computer::any_script);
    return *this;
  }

  virtual ~Computer() = default;

  /// Adds a resource. Those that it needs or replaces must be there already; see define(). One with the name
  /// of a built-in resource that 0.1.0 lacked, such as `qos`, becomes the machine's own.
  void add(ResourceOptions resource) {
    resource.own = data_.yields(resource.name);
    if (has(resource.name) && !resource.own) {
      throw ValueError("there already is a resource called " + resource.name, {.resource = resource.name});
    }
    define({std::move(resource)});
  }

  /// Adds resources, or replaces those of the same names, all at once, so that they can name each other.
  void define(std::vector<ResourceOptions> resources) {
    detail::ResourceTable added;
    for (ResourceOptions& resource : resources) {
      check_meaning(resource);
      added.put(detail::checked_definition(std::move(resource), identity_, data_.resources.use()));
    }
    for (const ResourceOptions& resource : added.all()) {
      for (const auto* names : {&resource.needs, &resource.replaces}) {
        for (const std::string& name : *names) {
          if (!has(name) && !added.find(name))
            throw detail::resource_error(resource.name, data_.resources.unknown(name));
        }
      }
      check_printable(resource, resource.default_value);
      check_printable(resource, resource.value);
    }
    if (!identity_) identity_ = new_identity();
    for (std::size_t i = 0; i < added.size(); ++i) data_.resources.put(std::move(added[i]));
  }

  [[nodiscard]] bool has(TextView name) const { return data_.resources.find(name).has_value(); }

  /// Names match in any letter case.
  [[nodiscard]] ResourceHandle operator[](TextView name) & {
    make_variable(name);
    return {*this, resource(name).name};
  }
  [[nodiscard]] ResourceView operator[](TextView name) const& { return {*this, resource(name).name}; }
  void operator[](TextView name) const&& = delete;  // Keep the Computer in a variable first.

  /// Sets a constant, which is checked now, or a formula, which is checked when it is read.
  void set(TextView name, const DynamicValue& value) {
    make_variable(name);
    ResourceOptions& resource = data_.resources[data_.resources.index_of(name)];
    DynamicValue formula = detail::released(value, identity_);
    detail::check_constant(resource, formula, data_.resources.use());
    check_printable(resource, formula);
    resource.value = std::move(formula);
  }

  /// The job script. `settings` hold for this call only. With a `command`, the script runs it on all tasks.
  [[nodiscard]] std::string script(const Settings& settings = {}, const Command& command = {}) const {
    return (this->*write_script_)(settings, command);
  }

  /// The same with several steps, on a machine that has a Request.
  template <std::same_as<Steps> Several>
  [[nodiscard]] std::string script(const Settings& settings, const Several& steps) const {
    const detail::Call call = call_for_request(settings);
    return detail::BuiltInWriter(data_, call).script(steps);
  }

  /// What the settings ask of a machine that starts from a scheduler. Throws NoAnswerError for a template or
  /// a machine built by hand, whose resources mean only what their author made of them.
  [[nodiscard]] Request request(const Settings& settings = {}, const Steps& steps = {}) const {
    const detail::Call call = call_for_request(settings);
    return detail::BuiltInWriter(data_, call).request(steps);
  }

  /// Whether script() would succeed.
  [[nodiscard]] bool valid(const Settings& settings = {}, const Command& command = {}) const {
    try {
      static_cast<void>(script(settings, command));
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  /// Whether the script would run anything without a command, beyond loading modules and setting variables.
  [[nodiscard]] bool runs_something(const Settings& settings = {}) const {
    return with_writer(settings, [](auto writer) { return writer.runs_something(); });
  }

  /// The exact value of a formula over this Computer's resources.
  [[nodiscard]] Value evaluate(const DynamicValue& formula, const Settings& settings = {}) const {
    detail::check_owner(formula, identity_);
    return with_writer(settings, [&](auto writer) { return writer.values().evaluate(formula); });
  }

  /// The names of all resources, sorted.
  [[nodiscard]] std::vector<std::string> arguments() const {
    std::vector<std::string> names;
    for (const ResourceOptions& each : data_.resources.all()) names.push_back(each.name);
    std::ranges::sort(names);
    return names;
  }

  /// Those that are not optional and have no default, those that a resource in use needs, and a template's
  /// placeholders whose lines cannot be dropped.
  [[nodiscard]] std::vector<std::string> required(const Settings& settings = {}) const {
    return with_writer(
        settings, [&](auto writer) { return names_of(writer.requirements().required(), data_.resources); });
  }

  /// Those that script() still needs a value for.
  [[nodiscard]] std::vector<std::string> missing(const Settings& settings = {}) const {
    return with_writer(
        settings, [&](auto writer) { return names_of(writer.requirements().missing(), data_.resources); });
  }

  /// In the order of their definition.
  [[nodiscard]] std::vector<ResourceOptions> resources() const { return data_.resources.all(); }
  [[nodiscard]] ComputerOptions options() const { return data_.options; }

  /// The scheduler's way of writing; null if nothing tells which scheduler this machine has.
  [[nodiscard]] std::shared_ptr<const Dialect> dialect() const { return data_.dialect; }

  /// Replaces, or adds to, the shell code that follows the directives.
  void set_extra(TextView lines) { data_.options.extra = lines; }
  void add_extra(TextView lines) {
    std::string& extra = data_.options.extra;
    detail::append(extra, {extra.empty() || extra.ends_with('\n') ? "" : "\n", lines});
  }

  void set_connection(Connection connection) {
    detail::check_connection(connection);
    data_.options.connection = std::move(connection);
  }

 private:
  friend class ResourceView;
  friend const detail::ComputerData& detail::data_of(const Computer& computer);

  static detail::Owner new_identity() { return std::make_shared<const char>(); }

  const ResourceOptions& resource(std::string_view name) const {
    return data_.resources[data_.resources.index_of(name)];
  }

  std::string any_script(const Settings& settings, const Command& command) const {
    return with_writer(settings, [&](auto writer) { return writer.script(command); });
  }

  std::string built_in_script(const Settings& settings, const Command& command) const {
    const detail::Call call(data_, settings, identity_);
    return detail::BuiltInWriter(data_, call).script(command);
  }

  detail::Call call_for_request(const Settings& settings) const {
    if (!data_.is_built_in()) {
      throw NoAnswerError(
          "only a machine that starts from a scheduler, and has no template, has a Request and steps");
    }
    return {data_, settings, identity_};
  }

  /// Every `env.NAME` is a resource from the time that it is first named.
  void make_variable(std::string_view name) {
    if (data_.is_variable(name) && !has(name)) define({detail::variable_options(name)});
  }

  void check_meaning(const ResourceOptions& resource) const {
    const std::string& name = resource.name;
    if (name.starts_with(detail::variable_prefix) && !data_.is_variable(name)) {
      throw detail::resource_error(
          name, "only a machine that starts from a scheduler, and has no template, has variables");
    }
    if (resource.own && data_.resources.find_built_in(name) && !data_.yields(name)) {
      throw detail::resource_error(name, "it cannot be the machine's own; give it a flag, or hide it");
    }
  }

  void check_printable(const ResourceOptions& resource, const DynamicValue& formula) const {
    const Value constant = detail::constant_of(formula);
    if (!constant.is_text() || resource.flag.empty()) return;
    detail::flag_directive(data_, resource,
                           detail::apply_format(resource.format, constant, true, data_.resources.use()));
  }

  detail::ComputerData data_;
  detail::Owner identity_ =
      new_identity();  // Null only while a Computer that was moved from has no resources.

  // Through this pointer, a program that names only built-in machines compiles none of the other writers.
  decltype(&Computer::any_script) write_script_ = &Computer::any_script;
};

inline const detail::ComputerData& detail::data_of(const Computer& computer) { return computer.data_; }

inline Value ResourceView::value() const { return computer_->evaluate(reference()); }
inline ResourceOptions ResourceView::options() const { return computer_->resource(name_); }

inline DynamicValue ResourceView::reference() const {
  return detail::formula_of(detail::name_term(name_), computer_->identity_);
}

inline void ResourceHandle::operator=(const DynamicValue& value) && { target_->set(name_, value); }

}  // namespace jobmeta::inline v0_2
