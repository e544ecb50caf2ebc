#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <csignal>

#include "cluster/campaign.hpp"
#include "jobs/stand_ins.hpp"

// Job control inside a program that has its own ideas about signals and descriptors.
namespace test {
namespace {

using namespace jobmeta;

/// A signal's handler, for as long as the object lasts. System calls are not restarted.
class Handler {
 public:
  Handler(int number, void (*function)(int)) : number_(number) {
    struct sigaction action {};
    action.sa_handler = function;
    REQUIRE(::sigaction(number, &action, &old_) == 0);
  }
  Handler(const Handler&) = delete;
  Handler& operator=(const Handler&) = delete;
  ~Handler() { ::sigaction(number_, &old_, nullptr); }

 private:
  int number_;
  struct sigaction old_ {};
};

void reap_all(int /*number*/) {
  const int saved = errno;
  while (::waitpid(-1, nullptr, WNOHANG) > 0) continue;
  errno = saved;
}

TEST_CASE("ids and exit statuses arrive with SIGCHLD ignored or reaped", "[jobs]") {
  for (const auto function : {SIG_IGN, &reap_all}) {
    const Handler handler(SIGCHLD, function);
    const LocalSite site;
    CHECK(site.finish(site.start("", "exit 3")).exit_code == 3);
    CHECK_FAILS(submit(FakeSite("exit 4").computer, {}, {"date"}), SchedulerError, "failed with status 4");
  }
}

TEST_CASE("without ssh, the queue is asked once and in a clean environment, whatever SIGCHLD does",
          "[jobs]") {
  for (const auto function : {SIG_DFL, SIG_IGN, &reap_all}) {
    const Handler handler(SIGCHLD, function);
    const Folder folder;
    // What it leaves running holds its output open.
    folder.write("squeue", R"(#!/bin/sh
      echo "${SQUEUE_USERS-unset} $SLURM_TIME_FORMAT" $(ls /proc/self/fd) >>"$0.calls"
      sleep 5 & echo Unable to contact >&2; exit 3)");
    const detail::Descriptor open_file(::open("/dev/null", O_RDONLY));
    const Variable path("PATH", folder.path() + ":/usr/bin:/bin");
    const Variable users("SQUEUE_USERS", "nobody");
    const Variable times("SLURM_TIME_FORMAT", "relative");
    const Computer slurm({.scheduler = "slurm", .connection = {.timeout = std::chrono::seconds(4)}});
    CHECK_FAILS(status(slurm, {"7"}), SchedulerError, "squeue failed with status 3: Unable to contact");
    CHECK(read(folder / "squeue.calls") == "unset %s 0 1 2 3\n");
    folder.write("squeue", "#!/bin/sh\nsleep 9");
    const Computer hasty({.scheduler = "slurm", .connection = {.timeout = std::chrono::seconds(1)}});
    CHECK_FAILS(status(hasty, {"7"}), SchedulerError, "squeue did not finish within the time limit");
  }
}

/// A Slurm on this host, whose sbatch notes its parent, folder, descriptors and script.
struct SlurmHere {
  SlurmHere() {
    folder.write("sbatch", R"bash(#!/bin/bash
      echo "$PPID $(tr '\0' '\n' </proc/$$/environ | grep ^PWD=)" $(ls /proc/self/fd) >>"$0.calls"
      [ -p /dev/stdin ] && [ ! "$(tr '\0' '\n' </proc/$$/environ | grep ^PS1=)" ] || exit 5
      cat /dev/stdin >"$0.script"
      [ ! -e "$0.refusal" ] || exit 4
      echo Submitted batch job $(wc -l <"$0.calls"))bash");
    folder.write("squeue", "#!/bin/sh");
    folder.write("sacct", "#!/bin/sh");
  }

  JobId submit() const { return jobmeta::submit(slurm, {{"launcher", "none"}}, {"date"}); }
  std::string last_call() const { return split(read(folder / "sbatch.calls")).back(); }
  bool was_direct() const { return last_call().starts_with(cat({::getpid(), " "})); }

  WorkFolder folder;
  Variable home{"HOME", folder.path()};
  Variable path{"PATH", folder.path() + ":/usr/bin:/bin"};
  Computer slurm{"slurm"};
};

TEST_CASE("the later jobs of a sweep need no shell, and are noted alike", "[jobs]") {
  const SlurmHere site;
  const detail::Descriptor open_file(::open("/dev/null", O_RDONLY));
  const Variable prompt("PS1", "$ ");
  const std::vector<JobId> jobs{site.submit(), site.submit()};
  CHECK(site.was_direct() == detail::can_run_plain_child());
  CHECK(site.last_call().ends_with(cat({" PWD=", site.folder.path(), " 0 1 2 3"})));
  CHECK(run({"bash", site.folder / "sbatch.script"}).ok());
  const std::vector<JobReport> reports = inspect(site.slurm, jobs);
  CHECK(reports[0].state == JobState::unknown);
  CHECK(reports[1].state == JobState::completed);
  CHECK(reports[1].output == site.folder / "slurm-2.out");

  site.submit();
  site.folder.write("sbatch.refusal", "");
  CHECK_FAILS(site.submit(), SchedulerError, "sbatch failed with status 4");
  CHECK(split(read(site.folder / "sbatch.calls")).size() == 4);
}

TEST_CASE("a submission is not taken for the last if its folder or a variable differs", "[jobs]") {
  const SlurmHere site;
  site.submit();
  {
    const Variable other("SLURM_CONF", site.folder.write("other.conf", "ClusterName=other\n"));
    site.submit();
    CHECK_FALSE(site.was_direct());
  }
  site.submit();
  const WorkFolder elsewhere;
  site.submit();
  CHECK_FALSE(site.was_direct());
  CHECK_HAS(site.last_call(), "PWD=" + elsewhere.path());
}

TEST_CASE("every job goes through bash where that makes a difference", "[jobs]") {
  const SlurmHere site;
  const auto check_two_jobs = [&] {
    site.submit();
    site.submit();
    CHECK_FALSE(site.was_direct());
  };
  SECTION("only bash expands a ~ in PATH") {
    const Variable path("PATH", "~/bin:" + site.folder.path() + ":/usr/bin:/bin");
    check_two_jobs();
  }
  SECTION("the options of the user's shell do not reach a job") {
    const Variable options("SHELLOPTS", "errexit");
    check_two_jobs();
  }
  SECTION("a limit on the size of files must not end this process") {
    rlimit old{};
    ::getrlimit(RLIMIT_FSIZE, &old);
    const rlimit limited{std::min<rlim_t>(old.rlim_max, rlim_t{1} << 40), old.rlim_max};
    REQUIRE(::setrlimit(RLIMIT_FSIZE, &limited) == 0);
    check_two_jobs();
    ::setrlimit(RLIMIT_FSIZE, &old);
  }
}

TEST_CASE("the id is read although a wrapper's output comes after its end", "[jobs]") {
  const SlurmHere site;
  site.folder.write("sbatch", "#!/bin/bash\nexec > >(cat); echo Submitted batch job 7");
  for (int i = 0; i < 5; ++i) {
    const Variable changing("TURN", cat({i}));
    CHECK(site.submit().id == "7");
    CHECK(site.submit().id == "7");
  }
}

TEST_CASE("a timer does not cut the pauses short", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("queue", Queued{"7", "RUNNING"}.row());
  const Handler handler(SIGALRM, [](int) {});
  itimerval timer{{0, 10000}, {0, 10000}};
  REQUIRE(::setitimer(ITIMER_REAL, &timer, nullptr) == 0);
  const JobState state = wait(site.computer, {"7"}, std::chrono::seconds(1));
  timer = {};
  ::setitimer(ITIMER_REAL, &timer, nullptr);
  CHECK(state == JobState::running);
  CHECK(site.programs().size() <= 10);
}

TEST_CASE("a job inherits no blocked or ignored signal, and no descriptor", "[jobs]") {
  const LocalSite site;
  const std::string lock = site.folder.write("lock", "");
  JobId job;
  {
    const Handler handler(SIGINT, SIG_IGN);
    const detail::Descriptor file(::open(lock.c_str(), O_RDONLY));
    REQUIRE(::flock(file.number(), LOCK_EX) == 0);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    job = site.start("", "grep 'Sig[IB]' /proc/self/status | grep -c '0000$' >part; mv part clean; sleep 60");
    ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  }
  CHECK(run({"flock", "--nonblock", lock, "true"}).ok());
  Campaign::await_file("clean");
  CHECK(read("clean") == "2\n");
  CHECK(cancel(site.computer, job) == JobState::cancelled);
}

TEST_CASE("no child and no descriptor is left behind", "[jobs]") {
  const auto descriptors = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  };
  const LocalSite site;
  const auto before = descriptors();
  site.finish(site.start("", "true"));
  CHECK(descriptors() == before);
  CHECK(::waitpid(-1, nullptr, WNOHANG) == -1);
}

}  // namespace
}  // namespace test
