#include <optional>
#include <set>
#include <string>
#include <vector>

#include <jobmeta/load.hpp>

#include "commands.hpp"
#include "import_report.hpp"
#include "request.hpp"
#include "table.hpp"

namespace cli {
namespace {

std::string formula_cell(const jobmeta::DynamicValue& formula) {
  if (formula.empty()) return "-";
  return formula.is_constant() ? jobmeta::evaluate(formula).text() : formula.source();
}

// A bare number is seconds to the library, but minutes to the users of Slurm, LSF and Flux.
void refuse_bare_time(const jobmeta::Computer& machine, const std::string& name,
                      const jobmeta::Value& value) {
  const jobmeta::ComputerOptions options = machine.options();
  if (options.scheduler.empty() || options.script_template || !machine.has(name)) return;
  const jobmeta::ResourceOptions resource = machine[name].options();
  const bool is_built_in = resource.name == "time" || (resource.name == "warning" && !resource.own);
  if (!is_built_in || resource.format != jobmeta::Format::time) return;
  const std::optional<jobmeta::Quantity> time = value.find_quantity();
  if (!time || time->unit != jobmeta::Unit::none() || time->amount <= 0) return;
  const std::string number = jobmeta::Value(time->amount).text();
  throw jobmeta::ValueError(resource.name + ": expected a time with its unit, such as " + number +
                                "m for minutes or " + number + "s for seconds, found " +
                                jobmeta::excerpt(value.text()),
                            {.resource = resource.name});
}

}  // namespace

jobmeta::Computer machine_of(const Arguments& arguments) { return jobmeta::load_computer(arguments.machine); }

jobmeta::Settings settings_of(const jobmeta::Computer& machine, const Arguments& arguments) {
  jobmeta::Settings settings;
  const auto add = [&](const std::string& word, bool is_code) {
    const std::string name = word.substr(0, word.find('='));
    const std::string text = word.substr(name.size() + 1);
    const jobmeta::Value value = is_code ? jobmeta::raw(text) : jobmeta::Value(text);
    refuse_bare_time(machine, name, value);
    settings.push_back({name, value});
  };
  for (const std::string& word : arguments.settings) add(word, false);
  for (const std::string& word : arguments.raw_settings) add(word, true);
  return settings;
}

void show_script(const Arguments& arguments) {
  const jobmeta::Computer machine = machine_of(arguments);
  print(machine.script(settings_of(machine, arguments), arguments.command));
}

void show_import(const Arguments& arguments) {
  const jobmeta::ImportedScript script =
      jobmeta::import_script(jobmeta::read_script(arguments.script), arguments.script);
  print(arguments.json ? import_json(script) : import_text(script, arguments.script));
}

void check_script(const Arguments& arguments) {
  const std::string text = jobmeta::read_script(arguments.script);
  const std::vector<jobmeta::ScriptFinding> findings =
      arguments.machine.empty() ? jobmeta::check_script(text, arguments.script)
                                : jobmeta::check_script(text, machine_of(arguments), arguments.script);
  print(findings_text(findings, arguments.script));
  if (findings.empty()) return;
  throw jobmeta::Error(findings.size() == 1 ? "1 finding" : std::to_string(findings.size()) + " findings");
}

void port_script(const Arguments& arguments) {
  const jobmeta::Computer machine = machine_of(arguments);
  const jobmeta::PortedScript ported = jobmeta::port_script(
      jobmeta::read_script(arguments.script), machine, settings_of(machine, arguments), arguments.script);
  if (ported.text) return print(*ported.text);
  std::string obstacles = findings_text(ported.obstacles, arguments.script);
  obstacles.pop_back();
  throw jobmeta::Error("nothing was written, because not all can be carried over:\n" + obstacles);
}

void show_resources(const Arguments& arguments) {
  const jobmeta::Computer machine = machine_of(arguments);
  const std::vector<std::string> names = machine.required();
  const std::set<std::string> required(names.begin(), names.end());
  Table table;
  table.add({"NAME", "DEFAULT", "MIN", "MAX", "REQUIRED", "FORMAT", "DESCRIPTION"});
  for (const jobmeta::ResourceOptions& resource : machine.resources()) {
    const jobmeta::DynamicValue& usual = resource.value.empty() ? resource.default_value : resource.value;
    table.add({resource.name, formula_cell(usual), formula_cell(resource.min), formula_cell(resource.max),
               required.contains(resource.name) && usual.empty() ? "yes" : "no",
               std::string(jobmeta::to_string(resource.format)), resource.description});
  }
  print(table.text());
}

}  // namespace cli
