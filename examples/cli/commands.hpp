#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace cli {

/// The command line, as text: the commands read the values, so that a bad one is bad input and not bad usage.
struct Arguments {
  std::optional<std::string> file;
  std::string format;
  std::optional<std::string> port;
  std::optional<std::string> timeout;
  std::optional<std::string> slots;
  std::optional<std::string> node;
  std::optional<std::string> host_id;
  std::vector<std::string> describe;
  std::vector<std::string> hosts;
  std::string script;
  std::string machine;
  std::vector<std::string> jobs;
  std::vector<std::string> settings;
  std::vector<std::string> raw_settings;
  std::vector<std::string> command;
  bool json = false;
  bool wait = false;
  bool allocation = false;
  bool ask = false;
};

/// Thrown by `exec` if its command does not start.
class CannotRun : public std::system_error {
 public:
  using std::system_error::system_error;
};

/// Writes a result to standard output. Throws if it cannot.
void print(std::string_view text);

/// Writes a line for people to standard error.
void tell(std::string_view message);

/// Replaces the last line of standard error, if that is a terminal.
void show_progress(std::string_view line);

// Each prints its result, or throws.
void show_group(const Arguments& arguments);
void show_env(const Arguments& arguments);
void show_hosts(const Arguments& arguments);
void exec_command(const Arguments& arguments);
void expand_hostlist(const Arguments& arguments);
void compress_hostlist(const Arguments& arguments);
void show_ids(const Arguments& arguments);
void show_script(const Arguments& arguments);
void show_resources(const Arguments& arguments);
void show_import(const Arguments& arguments);
void check_script(const Arguments& arguments);
void port_script(const Arguments& arguments);
void submit_job(const Arguments& arguments);
void show_status(const Arguments& arguments);
void show_jobs(const Arguments& arguments);
void wait_for_jobs(const Arguments& arguments);
void cancel_jobs(const Arguments& arguments);

}  // namespace cli
