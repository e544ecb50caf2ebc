#include <jobmeta/jobs.hpp>

#include "commands.hpp"
#include "request.hpp"

namespace cli {
namespace {

using jobmeta::detail::cat;

void print_state(jobmeta::JobState state) { print(cat({jobmeta::to_string(state), "\n"})); }

}  // namespace

void submit_job(const Arguments& arguments) {
  const jobmeta::Computer computer = machine_of(arguments);
  const jobmeta::JobId job = jobmeta::submit(computer, settings_of(computer, arguments), arguments.command);
  if (job.cluster) {
    tell(cat({"the job is on cluster ", *job.cluster, "; to status and cancel it is '", job.text(), "'"}));
  }
  try {
    print(job.id + '\n');
  } catch (const std::exception& error) {
    throw jobmeta::Error(cat({"job ", job.text(), " was submitted, but ", error.what()}));
  }
  if (!arguments.wait) return;
  const jobmeta::JobState state = jobmeta::wait(computer, job);
  if (state != jobmeta::JobState::completed) {
    throw jobmeta::Error(cat({"job ", job.id, ": ", jobmeta::to_string(state)}));
  }
}

void show_status(const Arguments& arguments) {
  print_state(jobmeta::status(machine_of(arguments), jobmeta::JobId::parse(arguments.job)));
}

void cancel_job(const Arguments& arguments) {
  const jobmeta::JobState state =
      jobmeta::cancel(machine_of(arguments), jobmeta::JobId::parse(arguments.job));
  print_state(state);
  if (state == jobmeta::JobState::unknown) {
    throw jobmeta::Error(cat({"the scheduler does not know job ", arguments.job}));
  }
}

}  // namespace cli
