#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/directives.hpp"
#include "jobmeta/script/resources/detail/requirements.hpp"
#include "jobmeta/script/template/detail/template_renderer.hpp"

namespace jobmeta::inline v0_2::detail {

/// The data of a Computer, and the one engine that turns it into a script.
struct Machine {
  ComputerOptions options;
  ResourceTable resources;
  std::vector<DirectiveLine> lines;    // Of each resource, unless there is a template.
  const Scheduler* dialect = nullptr;  // Whose quoting and programs apply, if that is known.
  std::shared_ptr<const Template> parsed_template;

  /// `origin` names a template in messages.
  Machine(ComputerOptions given, const std::string& origin) : options(std::move(given)) {
    check_one_line(
        "shebang, pragma, tag or separator",
        cat({options.shebang, options.pragma, options.tag.value_or(""), options.separator.value_or("")}));
    check_connection(options.connection);
    if (options.script_template) {
      if (options.shebang != ComputerOptions().shebang) {
        throw ValueError("a shebang does nothing beside a template; write it there");
      }
      parsed_template = std::make_shared<const Template>(
          TemplateParser::parse(*options.script_template, origin, resources));
    }
    dialect = find_dialect();
    if (dialect != nullptr && options.submitter.empty()) options.submitter = dialect->submitter;
    if (!options.scheduler.empty()) options.scheduler = dialect->name;
    if (!options.tag) options.tag = is_built_in() ? dialect->tag : "--";
    if (!options.separator) options.separator = is_built_in() ? dialect->separator : "=";
    if (!is_built_in()) return;
    if (options.pragma.empty()) options.pragma = dialect->pragma;
    std::vector<ResourceOptions> built_in = common_resources();
    if (dialect->add_resources != nullptr) dialect->add_resources(built_in);
    for (ResourceOptions& resource : built_in) put(std::move(resource));
  }

  /// Adds a resource, or replaces the one of its name.
  void put(ResourceOptions resource) {
    const std::size_t index = resources.put(std::move(resource));
    lines.resize(resources.size());
    lines[index] = DirectiveLine(options, dialect, resources[index]);
  }

  bool is_built_in() const { return !options.scheduler.empty() && !parsed_template; }

  /// The state of one call.
  struct Call {
    explicit Call(const ResourceTable& table) : values(table) {}

    Evaluation values;
    std::optional<Shape> shape;
    const Value* extra = nullptr;
    DynamicValue template_extra;
  };

  /// `settings` must outlive the result.
  Call begin_call(const Settings& settings, const DynamicValue::Owner& owner) const {
    Call call(resources);
    for (const Setting& setting : settings) {
      if (setting.value.owner()) setting.value.released_by(owner);
      const std::optional<std::size_t> index = resources.find(setting.name);
      if (index && call.values.is_given(*index)) throw ValueError(cat({setting.name, " is given twice"}));
      if (index) {
        call.values.give(*index, setting.value.term());
      } else if (!equal_ignoring_case(setting.name, "extra")) {
        throw ValueError(resources.unknown(setting.name));
      } else if (setting.value.is_constant() &&
                 setting.value.term()->constant.trust() == Value::Trust::code) {
        call.extra = &setting.value.term()->constant;
      } else if (!setting.value.empty()) {
        throw ValueError("extra is shell code; mark it as such with jobmeta::raw() or --raw");
      }
    }
    call.values.start();
    if (is_built_in()) call.shape = settle_shape(call.values);
    if (parsed_template && (call.extra != nullptr || !options.extra.empty())) {
      const std::optional<std::size_t> index = resources.find("extra");
      if (!index) throw ValueError("the template has no #extra# placeholder for the extra lines");
      call.template_extra = raw(options.extra);
      if (!call.values.is_given(*index)) call.values.give(*index, call.template_extra.term());
    }
    return call;
  }

  std::string script(const Settings& settings, const Command& command,
                     const DynamicValue::Owner& owner) const {
    Call call = begin_call(settings, owner);
    if (const std::vector<std::string> missing = Requirements(call.values).missing(); !missing.empty()) {
      throw ValueError(cat({"missing required arguments: ['", join(missing, "', '"), "']"}));
    }
    for (std::size_t i = 0; i < resources.size(); ++i) {
      call.values.value(i);  // Limits hold for unprinted ones too.
    }
    if (parsed_template) {
      return TemplateRenderer(*parsed_template, call.values, options.empty_treatment)
          .render(dialect, command);
    }

    const std::string own_extra = call.extra != nullptr ? call.extra->text() : std::string();
    const std::string_view extra = call.extra != nullptr ? own_extra : options.extra;
    std::string out;
    out.reserve(64 * (resources.size() + 1) + extra.size());
    append_lines(out, options.shebang);
    if (call.shape) return built_in_script(std::move(out), call, extra, command);
    append_directives(out, call.values);
    if (command.empty()) {
      append_lines(out, extra);
      return out;
    }
    // What a resource called mpi counts is up to its flag,
    // so where a launcher can ask the scheduler, it does.
    const bool asks_scheduler = dialect != nullptr && dialect->name != "local" && dialect->name != "flux";
    const Launch launch{.mpi = asks_scheduler ? std::nullopt : count_of(call.values, "mpi"),
                        .omp = count_of(call.values, "omp")};
    append_body(out, call.values, "", extra, launch, command);
    return out;
  }

  /// Appends text that ends up as whole lines, without the CRs that schedulers refuse.
  static void append_lines(std::string& out, std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = take_until(text, '\n');
      (out += line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0))) += '\n';
    }
  }

 private:
  const Scheduler* find_dialect() const {
    if (!options.scheduler.empty()) return &choose("scheduler", options.scheduler, schedulers);
    if (const Scheduler* by_pragma = scheduler_of_line(options.pragma)) return by_pragma;
    if (const Scheduler* by_submitter = scheduler_of_submitter(options.submitter)) return by_submitter;
    return parsed_template ? parsed_template->scheduler : nullptr;
  }

  void append_directives(std::string& out, Evaluation& values) const {
    if (!options.directives) {
      for (std::size_t i = 0; i < resources.size(); ++i) {
        lines[i].append_to(out, resources[i], values.value(i));
      }
      return;
    }
    for (const std::string& line : options.directives(Directives(options, dialect, values))) {
      check_directive_text("directives", line);
      (out += line) += '\n';
    }
  }

  // Two directives for one option would leave the scheduler to drop either. These few add up instead.
  void refuse_second_directives(std::string_view written, Evaluation& values) const {
    for (std::size_t i = 0; i < resources.size(); ++i) {
      const ResourceOptions& resource = resources[i];
      const std::string& start = lines[i].start();
      if (start.empty() || is_listed(resource.flag, " l R W ")) continue;
      if (contains(written, start) && values.value(i).has_value()) {
        throw ValueError(cat(
            {resource.name, ": a built-in resource already writes ", trim(start), "; set that one instead"}));
      }
    }
  }

  std::string built_in_script(std::string out, Call& call, std::string_view extra,
                              const Command& command) const {
    ScriptWriter writer(*dialect, options.pragma, options.shebang, call.values, *call.shape);
    dialect->write(writer);
    if (call.values.value("array").has_value() && !dialect->array_index.empty()) {
      writer.command({"export JOBMETA_ARRAY_INDEX=$", dialect->array_index});
    }
    refuse_second_directives(writer.directives, call.values);
    out += writer.directives;
    append_directives(out, call.values);
    append_body(out, call.values, writer.setup, extra, std::move(writer.launch), command);
    out += writer.ending;
    return out;
  }

  void append_body(std::string& out, Evaluation& values, std::string_view setup, std::string_view extra,
                   Launch launch, const Command& command) const {
    // Directives end at the first command, so the comments that open the extra text stay above ours.
    for (std::string_view rest = extra; !rest.empty(); extra = rest) {
      const std::string_view line = take_until(rest, '\n');
      if (!line.starts_with('#') && !trim(line).empty()) break;
      append_lines(out, line);
    }
    out += setup;
    if (launch.omp) append(out, {"export OMP_NUM_THREADS=", *launch.omp, "\n"});
    append_lines(out, extra);
    if (resources.find("launcher") && values.value("launcher").has_value()) {
      launch.launcher = values.value("launcher").text();
    }
    if (!command.empty()) out += launch_lines(dialect, launch, command);
  }
};

}  // namespace jobmeta::inline v0_2::detail
