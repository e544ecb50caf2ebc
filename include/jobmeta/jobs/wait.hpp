#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <functional>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "jobmeta/jobs/detail/inquiry.hpp"
#include "jobmeta/jobs/job.hpp"
#include "jobmeta/jobs/report.hpp"
#include "jobmeta/script/computer.hpp"

namespace jobmeta::inline v0_2 {

/// The time by which waiting goes. A test can bring its own; a program can throw from `sleep_until` to stop.
struct WaitClock {
  using Time = std::chrono::steady_clock::time_point;

  std::function<Time()> now = [] { return std::chrono::steady_clock::now(); };
  std::function<void(Time)> sleep_until = [](Time time) { std::this_thread::sleep_until(time); };
};

/// Gets a job's first report, and each later one whose state, reason or failed elements differ.
using OnChange = std::function<void(const JobReport&)>;

namespace detail {

/// One call of wait_all().
class Vigil {
 public:
  Vigil(const Computer& computer, const std::vector<JobId>& jobs, const WaitClock& clock)
      : inquiry_(computer), clock_(clock), start_(clock.now()) {
    for (Dossier* dossier : inquiry_.open(jobs)) watches_.push_back({dossier, {.id = dossier->id}, start_});
  }

  std::vector<JobReport> keep(std::optional<std::chrono::seconds> limit, const OnChange& on_change) {
    const WaitClock::Time end = start_ + std::clamp(limit.value_or(for_ever), Seconds(0), for_ever);
    while (true) {
      if (try_to_ask(end - clock_.now())) take_reports(on_change);
      const WaitClock::Time now = clock_.now();
      if (unfinished().empty() || now >= end) break;
      clock_.sleep_until(std::min(now + pause(now), end));
    }
    if (unfinished().empty()) tidy();
    std::vector<JobReport> reports;
    for (Watch& watch : watches_) reports.push_back(std::move(watch.report));
    return reports;
  }

 private:
  using Seconds = std::chrono::seconds;
  using Duration = WaitClock::Time::duration;

  static constexpr Seconds for_ever = std::chrono::years(100);  // Far from overflowing a clock.
  static constexpr Seconds longest_outage = std::chrono::minutes(10);
  static constexpr Seconds longest_pause{30};
  static constexpr Seconds least_time_to_answer{2};  // So that even a limit of zero gets one look.

  struct Watch {
    Dossier* dossier;
    JobReport report;
    WaitClock::Time last_active;
    bool was_reported = false;
    bool is_finished = false;
  };

  Inquiry::Dossiers unfinished() const {
    Inquiry::Dossiers dossiers;
    for (const Watch& watch : watches_) {
      if (!watch.is_finished) dossiers.push_back(watch.dossier);
    }
    return dossiers;
  }

  /// It grows with the time waited, so that an end is noticed at most an eighth late.
  Duration pause(WaitClock::Time now) const {
    const Duration least = failing_since_ ? std::chrono::milliseconds(1000) : std::chrono::milliseconds(100);
    return std::min<Duration>(least + (now - start_) / 8, longest_pause);
  }

  bool try_to_ask(Duration time_left) {
    inquiry_.site().shell.set_deadline(std::chrono::steady_clock::now() +
                                       std::max<Duration>(time_left, least_time_to_answer));
    try {
      inquiry_.ask(unfinished());
      failing_since_.reset();
      return true;
    } catch (const LastingError&) {
      throw;
    } catch (const SchedulerError& error) {
      if (!failing_since_) failing_since_ = clock_.now();
      if (clock_.now() - *failing_since_ > longest_outage) throw;
      for (Watch& watch : watches_) {
        if (!watch.was_reported) watch.report.words = error.what();
        watch.last_active = clock_.now();  // It may have ended only just now.
      }
      return false;
    }
  }

  void take_reports(const OnChange& on_change) {
    const WaitClock::Time now = clock_.now();
    const Seconds record_delay = inquiry_.site().client->traits().record_delay;
    for (Watch& watch : watches_) {
      if (watch.is_finished) continue;
      JobReport report = watch.dossier->report();
      if (is_active(report.state) && report.reason != JobReason::dependency) {
        watch.last_active = now;
      } else if (is_open(report) && now - watch.last_active < record_delay) {
        // Its record may still come. Until then, a job that we have seen keeps its last state.
        if (!watch.was_reported) watch.report = std::move(report);
        continue;
      } else {
        watch.is_finished = true;
      }
      const bool has_changed = !watch.was_reported || report.state != watch.report.state ||
                               report.reason != watch.report.reason ||
                               report.failed_elements != watch.report.failed_elements;
      watch.report = std::move(report);
      watch.was_reported = true;
      if (has_changed && on_change) on_change(watch.report);
    }
  }

  void tidy() {
    try {
      if (!watches_.empty()) inquiry_.site().journal.tidy();
    } catch (const SchedulerError&) {
      return;  // The next submission does it, and the reports are worth more.
    }
  }

  Inquiry inquiry_;
  const WaitClock& clock_;
  WaitClock::Time start_;
  std::vector<Watch> watches_;
  std::optional<WaitClock::Time> failing_since_;
};

}  // namespace detail

/// Waits until all the jobs have ended or `limit` has passed, and returns their last reports in the order
/// given. It asks ever more rarely, about all at once, and throws only after ten minutes of failures.
[[nodiscard]] inline std::vector<JobReport> wait_all(const Computer& computer, const std::vector<JobId>& jobs,
                                                     std::optional<std::chrono::seconds> limit = {},
                                                     const OnChange& on_change = {},
                                                     const WaitClock& clock = {}) {
  return detail::Vigil(computer, jobs, clock).keep(limit, on_change);
}

/// The same without a limit.
inline std::vector<JobReport> wait_all(const Computer& computer, const std::vector<JobId>& jobs,
                                       const std::invocable<const JobReport&> auto& on_change) {
  return wait_all(computer, jobs, std::nullopt, on_change);
}

/// The same for one job and its state.
[[nodiscard]] inline JobState wait(const Computer& computer, const JobId& job,
                                   std::optional<std::chrono::seconds> limit = {}) {
  return wait_all(computer, {job}, limit).front().state;
}

}  // namespace jobmeta::inline v0_2
