// The jobmeta command: its options and exit statuses.
#include <CLI/CLI.hpp>

#include <algorithm>
#include <exception>
#include <new>
#include <sstream>
#include <string>
#include <vector>

#include <jobmeta/core/message.hpp>

#include "commands.hpp"

namespace {

constexpr int bad_input = 1;
constexpr int bad_usage = 2;
constexpr int command_not_executable = 126;  // These two are a shell's.
constexpr int command_not_found = 127;

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "jobmeta " JOBMETA_CLI_VERSION);
    app_.footer(
        "Run 'jobmeta SUBCOMMAND --help' for its options and an example.\n"
        "Exit status: 0; 1 for bad input or a refusal; 2 for bad usage.");
    app_.require_subcommand(0, 1);
  }

  int run(std::vector<std::string> words) {
    // What follows -- is the job's command, whatever it looks like.
    const auto dashes = std::find(words.begin(), words.end(), "--");
    if (dashes != words.end() && (words[0] == "script" || words[0] == "submit" || words[0] == "exec")) {
      arguments_.command.assign(dashes + 1, words.end());
      words.erase(dashes, words.end());
    }
    if (!words.empty() && words[0] == "help") words[0] = "--help";
    add_commands_up_to(words.empty() ? "" : words[0]);
    std::reverse(words.begin(), words.end());
    try {
      if (!words.empty()) check_subcommand(words.back());
      app_.parse(words);
      if (chosen_ == nullptr) throw CLI::RequiredError("A subcommand");
    } catch (const CLI::ParseError& error) {
      std::ostringstream text;
      const bool is_help = app_.exit(error, text, text) == 0;
      is_help ? cli::print(text.str()) : cli::tell(text.str().substr(0, text.str().size() - 1));
      return is_help ? 0 : bad_usage;
    }
    chosen_(arguments_);
    return 0;
  }

 private:
  using Action = void (*)(const cli::Arguments&);

  /// Describing the options takes much of a short command's time, so it stops once `wanted` is there.
  void add_commands_up_to(const std::string& wanted) {
    const auto is_wanted = [&](const CLI::App* command) { return command->get_name() == wanted; };
    for (const auto add_some : {&CommandLine::add_group_commands, &CommandLine::add_hostlist_commands,
                                &CommandLine::add_ids_command, &CommandLine::add_script_commands,
                                &CommandLine::add_import_commands, &CommandLine::add_job_commands}) {
      (this->*add_some)();
      if (!app_.get_subcommands(is_wanted).empty()) return;
    }
  }

  void check_subcommand(const std::string& word) {
    std::vector<std::string_view> names;
    for (const CLI::App* command : app_.get_subcommands({})) names.emplace_back(command->get_name());
    if (word.starts_with('-') || std::find(names.begin(), names.end(), word) != names.end()) return;
    throw CLI::ValidationError(jobmeta::unknown_word("subcommand", word, names));
  }

  // For arguments that CLI11 does not see.
  static void add_to_usage(CLI::App& command, const std::string& arguments) {
    command.formatter_fn([arguments](const CLI::App* app, const std::string& name, CLI::AppFormatMode mode) {
      std::string help = CLI::Formatter().make_help(app, name, mode);
      return help.insert(help.find('\n', help.find("[OPTIONS]")), " " + arguments);
    });
  }

  CLI::App& add(CLI::App& parent, const char* name, Action action, const char* purpose,
                const std::string& example) {
    return *parent.add_subcommand(name, purpose)
                ->footer("Example: " + example)
                ->final_callback([this, action] { chosen_ = action; });
  }

  static CLI::Option* add_text(CLI::App& command, const char* name, std::optional<std::string>& text,
                               const char* type, const char* purpose) {
    return command
        .add_option_function<std::string>(
            name, [&text](const std::string& given) { text = given; }, purpose)
        ->type_name(type);
  }

  void add_group_commands() {
    CLI::App& group =
        add(app_, "group", cli::show_group, "Show the members of this job, and where each fact came from",
            "srun jobmeta group");
    CLI::App& env = add(app_, "env", cli::show_env,
                        "Print export lines with this process's rank, the size and the master",
                        "settings=$(jobmeta env --for torch) && eval \"$settings\"");
    CLI::App& hosts = add(app_, "hosts", cli::show_hosts, "Print a host file, in rank order",
                          "jobmeta hosts --for openmpi --slots 4 >hostfile");
    CLI::App& exec = add_exec_command();
    for (CLI::App* command : {&group, &env, &hosts, &exec}) {
      CLI::Option* file = add_text(*command, "--file", arguments_.file, "FILE",
                                   "A Valohai group file, JSON or YAML; without it the group is discovered");
      CLI::Option* timeout =
          add_text(*command, "--timeout", arguments_.timeout, "SECONDS",
                   "How long to wait for the other tasks when asking the launcher; 120 by default");
      if (command == &exec) continue;
      timeout->needs(
          command
              ->add_flag("--ask", arguments_.ask,
                         "Ask the launcher for what the environment does not say; all tasks must do so")
              ->excludes(file));
    }
    group.add_flag("--json", arguments_.json, "Print JSON, with null for what is unknown");
    for (CLI::App* command : {&env, &exec}) {
      command->add_option("--for", arguments_.format, "A framework's variables instead of JOBMETA_*")
          ->check(CLI::IsMember({"torch", "torchrun", "jax", "tensorflow"}));
      add_text(*command, "--port", arguments_.port, "PORT",
               "The port on which the master listens; by default one that follows from the job");
    }
    hosts.add_option("--for", arguments_.format, "A launcher's format instead of one name a line")
        ->check(CLI::IsMember({"openmpi", "mpich", "deepspeed"}));
    add_text(hosts, "--slots", arguments_.slots, "N", "The slots of every host, instead of its own");
    hosts.add_flag("--allocation", arguments_.allocation,
                   "All hosts of the job, not just those of this launch");
  }

  CLI::App& add_exec_command() {
    CLI::App& exec = add(app_, "exec", cli::exec_command,
                         "Become the command after --, with those variables; it asks the launcher if it must",
                         "mpirun jobmeta exec --for torch -- python train.py");
    add_to_usage(exec, "-- COMMAND...");
    return *exec.parse_complete_callback([this, &exec] {
      if (arguments_.command.empty() && exec.count("--help") == 0)
        throw CLI::RequiredError("A command after --");
    });
  }

  void add_hostlist_commands() {
    CLI::App& hostlist = *app_.add_subcommand("hostlist", "Expand or compress a list such as node[01-04]")
                              ->require_subcommand(1);
    CLI::App& expand =
        add(hostlist, "expand", cli::expand_hostlist,
            "Print the hosts of a LIST in Slurm's syntax, one a line; - reads it from standard input",
            "jobmeta hostlist expand 'node[01-04],login'");
    CLI::App& compress = add(hostlist, "compress", cli::compress_hostlist,
                             "Print HOST... as one list, in order; - reads them from standard input",
                             "jobmeta hostlist compress node01 node02 node03");
    add_to_usage(expand, "LIST");
    add_to_usage(compress, "HOST...");
    // As a positional, CLI11 would take [1,2] for its own list syntax.
    for (CLI::App* command : {&expand, &compress}) {
      command->allow_extras()->parse_complete_callback([this, command] {
        arguments_.hosts = command->remaining();
        if (arguments_.hosts.empty() && command->count("--help") == 0) {
          throw CLI::RequiredError("A host or list");
        }
        for (const std::string& word : arguments_.hosts) {
          if (word.starts_with('-') && (word != "-" || arguments_.hosts.size() > 1))
            throw CLI::ExtrasError({word});
        }
      });
    }
  }

  void add_ids_command() {
    CLI::App& ids = add(app_, "ids", cli::show_ids, "Print a node's Dragon IDs, or tell what an ID is",
                        "jobmeta ids --describe cuid 4611686018427387907");
    ids.parse_complete_callback([&ids] {
      if (ids.count_all() < 2) throw CLI::RequiredError("--node, --host-id or --describe");
    });
    CLI::Option* node =
        add_text(ids, "--node", arguments_.node, "N", "The IDs that follow from this node index");
    CLI::Option* host = add_text(ids, "--host-id", arguments_.host_id, "H",
                                 "The IDs that follow from this host ID; 'self' is this host's");
    ids.add_option("--describe", arguments_.describe, "The ranges that hold an ID")
        ->type_name("KIND VALUE")
        ->expected(2)
        ->allow_extra_args(false)
        ->check(CLI::Validator(CLI::IsMember({"cuid", "puid", "muid", "guid"})).application_index(0))
        ->excludes(node)
        ->excludes(host);
  }

  void add_settings(CLI::App& command, const char* purpose) {
    const auto is_setting = [](const std::string& word) {
      return word.find('=') == std::string::npos
                 ? "expected name=value, found \"" + word + "\"; a command goes after --"
                 : "";
    };
    command.add_option("SETTING", arguments_.settings, purpose)->check(is_setting);
    command
        .add_option("--raw", arguments_.raw_settings,
                    "name=value, where the value is shell code, as for before, after and directive")
        ->type_name("SETTING")
        ->allow_extra_args(false)
        ->check(is_setting);
  }

  void add_import_commands() {
    CLI::App& show = add(app_, "import", cli::show_import, "Print what a job script asks for, as settings",
                         "jobmeta import job.sh --json");
    CLI::App& check =
        add(app_, "check", cli::check_script, "List what is wrong with a job script; exit 1 if anything is",
            "jobmeta check job.sh --machine site.yaml");
    CLI::App& port = add(app_, "port", cli::port_script, "Print the same job as a script for another machine",
                         "jobmeta port job.sh pbspro queue=workq account=");
    for (CLI::App* command : {&show, &check, &port})
      command->add_option("SCRIPT", arguments_.script, "A job script")->required();
    show.add_flag("--json", arguments_.json, "Print JSON");
    check
        .add_option("--machine", arguments_.machine,
                    "Also check this machine's limits and required resources")
        ->type_name("MACHINE");
    add_machine(port);
    add_settings(port, "name=value takes the place of the script's; name= drops what cannot be carried over");
  }

  void add_script_commands() {
    CLI::App& script =
        add(app_, "script", cli::show_script, "Print a job script; it runs the command after -- on all tasks",
            "jobmeta script slurm mpi=64 omp=4 time=2h -- ./solver input.dat");
    CLI::App& resources = add(app_, "resources", cli::show_resources, "List what can be set on a machine",
                              "jobmeta resources slurm");
    CLI::App& submit = add(app_, "submit", cli::submit_job, "Submit that script, and print the job id",
                           "jobmeta submit machine.yaml mpi=64 time=2h --wait -- ./solver input.dat");
    for (CLI::App* command : {&script, &resources, &submit}) add_machine(*command);
    for (CLI::App* command : {&script, &submit}) {
      add_to_usage(*command, "[-- COMMAND...]");
      add_settings(*command, "name=value; 'jobmeta resources MACHINE' lists the names");
    }
    submit.add_flag("--wait", arguments_.wait, "Wait for the job to end; exit 0 only if it succeeded");
  }

  void add_job_commands() {
    CLI::App& status =
        add(app_, "status", cli::show_status,
            "Print pending, running, completed, failed, cancelled or unknown; a table for several",
            "jobmeta status slurm 4242 4243");
    CLI::App& jobs =
        add(app_, "jobs", cli::show_jobs, "List your jobs, with their names", "jobmeta jobs slurm");
    CLI::App& wait =
        add(app_, "wait", cli::wait_for_jobs, "Wait for jobs to end; exit 0 only if all succeeded",
            "jobmeta wait slurm 4242 4243");
    CLI::App& cancel = add(app_, "cancel", cli::cancel_jobs, "Cancel jobs, and print their states",
                           "jobmeta cancel slurm 4242 4243");
    for (CLI::App* command : {&status, &jobs, &wait, &cancel}) {
      add_machine(*command);
      command->add_flag("--json", arguments_.json,
                        "Print a JSON list of reports, with null for what is unknown");
    }
    for (CLI::App* command : {&status, &wait, &cancel}) {
      command->add_option("ID", arguments_.jobs, "A job's id, as submit printed it")->required();
    }
  }

  void add_machine(CLI::App& command) {
    command
        .add_option("MACHINE", arguments_.machine,
                    "slurm, pbspro, torque, lsf, sge, flux or local; a .yaml, .yml or .json machine file; "
                    "or a template")
        ->required();
  }

  CLI::App app_{"Who is in this job, which Dragon IDs are mine, and how to ask a machine for resources.",
                "jobmeta"};
  cli::Arguments arguments_;
  Action chosen_ = nullptr;
};

}  // namespace

int main(int argc, char** argv) {
  try {
    return CommandLine().run({argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    cli::tell("out of memory");
  } catch (const cli::CannotRun& error) {
    cli::tell(error.what());
    return error.code() == std::errc::no_such_file_or_directory ? command_not_found : command_not_executable;
  } catch (const std::exception& error) {
    cli::tell(error.what());
  }
  return bad_input;
}
