#include "cli/sweep/sweep.h"

#include <spdlog/spdlog.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "cli/sweep/progress_bar.h"
#include "cli/sweep/sweep_file.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> sweep_interrupted = false;

void work_on(const std::stop_token& stop, const SweepPlan& plan, Schedule& schedule) {
  // Other threads may be waiting for room that this one's batch would have made.
  const std::stop_callback release(stop, [&] { schedule.stop(); });
  try {
    SweepWorker worker(plan, [&] { return !stop.stop_requested(); });
    for (Batch batch; (batch = schedule.take(worker.appetite())).count > 0;) {
      if (std::optional<BatchRows> rows = worker.run(batch)) {
        schedule.finish(std::move(*rows));
      }
    }
  } catch (const std::bad_alloc&) {
    schedule.stop(std::make_exception_ptr(Failure("out of memory; try fewer --jobs")));
  } catch (const std::runtime_error&) {
    schedule.stop(std::current_exception());
  }
}

void fill_file(const SweepPlan& plan, SweepFile& file, int threads, RemoteWorkers* remote) {
  ProgressBar progress(file.runs(), plan.runs());
  const std::int64_t started = std::min<std::int64_t>(threads, plan.runs() - file.runs());
  Schedule schedule(file.runs(), plan.runs(), threads + (remote != nullptr ? remote->count() : 0),
                    [&](std::string_view lines) { file.append(lines); });
  std::vector<std::jthread> workers;
  workers.reserve(started);
  for (std::int64_t i = 0; i < started; ++i) {
    workers.emplace_back(work_on, std::cref(plan), std::ref(schedule));
  }
  while (!schedule.wait(remote != nullptr ? 500us : 50ms) && !sweep_interrupted) {
    if (remote != nullptr) {
      remote->serve(schedule);
    }
    progress.show(schedule.written());
  }
  for (std::jthread& worker : workers) {
    worker.request_stop();
  }
}

}  // namespace

void SweepArguments::add_to(Command command) {
  scenario.add_to(command, true);
  command.option("--vary KEY=VALUES", shape.varied,
                 "A key of the scenario, and its values as A,B,C or FROM:TO:STEP; repeatable");
  command.option("--seeds N", shape.seeds, "Runs of each combination of values (default: 1)");
  command.option("--windows N", shape.windows, "End each run after its first N windows");
  command.option("--out FILE", out,
                 "The CSV; an unfinished one of this sweep is resumed (default: sweep.csv)");
  command.flag("--json", json, "Print the summary as one JSON document");
}

SweepPlan SweepArguments::plan(int threads) const { return {scenario.load(), shape, threads}; }

void run_sweep(const SweepArguments& arguments, int threads, RemoteWorkers* remote) {
  const SweepPlan plan = arguments.plan(threads);
  SweepFile file(arguments.out, plan);
  const std::int64_t resumed = file.runs();
  spdlog::info("{} runs ({} combinations x {} seeds) into {}{}", plan.runs(),
               plan.runs() / plan.seeds(), plan.seeds(), arguments.out,
               resumed > 0 ? fmt::format(", which has {} already", resumed) : "");
  if (remote != nullptr) {
    remote->start(plan);
  }
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int /*signal*/) { sweep_interrupted = true; });
  }
  fill_file(plan, file, threads, remote);
  if (file.runs() < plan.runs()) {
    throw Failure(fmt::format("interrupted after {} of {} runs; the same command resumes it",
                              file.runs(), plan.runs()));
  }
  const SweepSummary& summary = file.summary();
  fmt::print("{}", arguments.json ? summary.json(plan.runs(), resumed) : summary.table());
}

}  // namespace skewlab
