// `skewlab sweep` across MPI ranks. Rank 0 runs the sweep as `skewlab sweep --jobs 1` would, and
// the other ranks ask it for batches and send back their rows. An error in MPI aborts the job.
#include <fmt/core.h>
#include <mpi.h>

#include <array>
#include <climits>
#include <deque>

#include "cli/sweep/sweep.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

constexpr int root = 0;
enum Tag { request_tag, rows_tag, batch_tag };

// A rank's last batch and how much of it is done, the size of the rows that follow, and how many
// runs it wants next.
using Request = std::array<std::int64_t, 5>;

// Rank 0 announces the sweep's fingerprint, or that there is no sweep.
std::optional<std::uint64_t> announce(std::optional<std::uint64_t> fingerprint) {
  std::array<std::uint64_t, 2> words{fingerprint ? 1U : 0U, fingerprint.value_or(0)};
  MPI_Bcast(words.data(), words.size(), MPI_UINT64_T, root, MPI_COMM_WORLD);
  return words[0] == 1 ? std::optional(words[1]) : std::nullopt;
}

class OtherRanks : public RemoteWorkers {
 public:
  explicit OtherRanks(int count) : count_(count), working_(count) {}

  [[nodiscard]] int count() const override { return count_; }
  [[nodiscard]] bool started() const { return started_; }

  void start(const SweepPlan& plan) override {
    announce(plan.fingerprint());
    started_ = true;
  }

  void serve(Schedule& schedule) override {
    // Bounded, so that the caller gets its turn however busy the ranks are.
    for (int i = 0; i < count_ && has_request(); ++i) {
      if (BatchRows rows = receive(); rows.done > 0) {
        schedule.finish(std::move(rows));
      }
      answer_all(schedule);
    }
    answer_all(schedule);
  }

  // After the last row, tells every rank that no work is left.
  void dismiss() {
    while (working_ > 0) {
      if (waiting_.empty()) {
        receive();
      }
      answer({});
    }
  }

 private:
  struct Waiting {
    int rank;
    std::int64_t wanted;
  };

  static bool has_request() {
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, request_tag, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    return found != 0;
  }

  BatchRows receive() {
    Request request{};
    MPI_Status status;
    MPI_Recv(request.data(), request.size(), MPI_INT64_T, MPI_ANY_SOURCE, request_tag,
             MPI_COMM_WORLD, &status);
    const auto [first, count, done, bytes, wanted] = request;
    std::string lines(bytes, '\0');
    MPI_Recv(lines.data(), static_cast<int>(bytes), MPI_CHAR, status.MPI_SOURCE, rows_tag,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    waiting_.push_back({status.MPI_SOURCE, wanted});
    return {{first, count}, done, std::move(lines)};
  }

  void answer_all(Schedule& schedule) {
    while (!waiting_.empty()) {
      const std::optional<Batch> batch = schedule.try_take(waiting_.front().wanted);
      if (!batch) {
        return;
      }
      answer(*batch);
    }
  }

  void answer(Batch batch) {
    const std::array words{batch.first, batch.count};
    MPI_Send(words.data(), words.size(), MPI_INT64_T, waiting_.front().rank, batch_tag,
             MPI_COMM_WORLD);
    waiting_.pop_front();
    working_ -= batch.count == 0 ? 1 : 0;
  }

  int count_;
  int working_;
  bool started_ = false;
  std::deque<Waiting> waiting_;
};

Batch exchange_with_root(const BatchRows& rows, std::int64_t wanted) {
  const auto& [batch, done, lines] = rows;
  if (lines.size() > INT_MAX) {
    throw Failure("the rows of one run are past MPI's limit of 2 GiB");
  }
  const Request request{batch.first, batch.count, done, std::ssize(lines), wanted};
  MPI_Send(request.data(), request.size(), MPI_INT64_T, root, request_tag, MPI_COMM_WORLD);
  MPI_Send(lines.data(), static_cast<int>(lines.size()), MPI_CHAR, root, rows_tag, MPI_COMM_WORLD);
  std::array<std::int64_t, 2> words{};
  MPI_Recv(words.data(), words.size(), MPI_INT64_T, root, batch_tag, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return {words[0], words[1]};
}

void work_for_root(const SweepPlan& plan, std::uint64_t fingerprint, int rank) {
  if (plan.fingerprint() != fingerprint) {
    throw InputError(fmt::format(
        "rank {} has another scenario or release than rank 0; every machine needs the same", rank));
  }
  SweepWorker worker(plan);
  for (Batch batch = exchange_with_root({}, 1); batch.count > 0;) {
    const BatchRows rows = worker.run(batch).value();
    batch = exchange_with_root(rows, worker.appetite());
  }
}

int run_command(int argc, char** argv, const std::function<void(const SweepArguments&)>& act) {
  SweepArguments arguments;
  return run_program(
      argc, argv, "skewlab-mpi", "Runs `skewlab sweep` on every rank of an MPI job.",
      [&](Command program) {
        arguments.add_to(program);
        program.examples(
            "  mpirun -n 8 skewlab-mpi demo --vary learner.window=20:200:10 --seeds 1000");
        program.action([&] {
          act(arguments);
          return 0;
        });
      });
}

// Once the ranks are at work, only an abort can end them early.
int abort_on_failure(int status) { return status == 0 ? 0 : MPI_Abort(MPI_COMM_WORLD, status); }

int run_root(int argc, char** argv, int ranks) {
  OtherRanks others(ranks - 1);
  const int status = run_command(argc, argv, [&](const SweepArguments& arguments) {
    run_sweep(arguments, 1, &others);
    others.dismiss();
  });
  if (others.started()) {
    return abort_on_failure(status);
  }
  announce(std::nullopt);
  return status;
}

// Rank 0 reads the command line first, so that help and mistakes are printed once.
int run_other_rank(int argc, char** argv, int rank) {
  const std::optional<std::uint64_t> fingerprint = announce(std::nullopt);
  if (!fingerprint) {
    return 0;
  }
  return abort_on_failure(run_command(argc, argv, [&](const SweepArguments& arguments) {
    work_for_root(arguments.plan(1), *fingerprint, rank);
  }));
}

}  // namespace
}  // namespace skewlab

int main(int argc, char** argv) {
  int threading = 0;
  int rank = 0;
  int ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int status = rank == skewlab::root ? skewlab::run_root(argc, argv, ranks)
                                           : skewlab::run_other_rank(argc, argv, rank);
  MPI_Finalize();
  return status;
}
