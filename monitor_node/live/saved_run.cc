#include "monitor_node/live/saved_run.h"

#include <random>

namespace skewlab {
namespace {

constexpr auto saved_run_file = "run";

}  // namespace

SavedRun::SavedRun(const StateFolder& folder, std::uint64_t fingerprint, bool may_resume)
    : folder_(folder) {
  const std::optional<std::string> bytes = folder.read(saved_run_file);
  resumed_ = may_resume && bytes && facts_.ParseFromString(*bytes) &&
             facts_.fingerprint() == fingerprint &&
             std::filesystem::last_write_time(folder.path_of(saved_run_file)) >
                 std::chrono::file_clock::now() - std::chrono::minutes(10);
  if (!resumed_) {
    folder.remove();
    std::random_device entropy;
    facts_.Clear();
    facts_.set_fingerprint(fingerprint);
    facts_.set_run(std::uniform_int_distribution<std::uint64_t>(1)(entropy));
  }
}

void SavedRun::save() {
  folder_.write(saved_run_file, facts_.SerializeAsString());
  next_save_ = std::chrono::steady_clock::now() + std::chrono::minutes(1);
}

void SavedRun::keep_alive() {
  if (std::chrono::steady_clock::now() >= next_save_) {
    save();
  }
}

}  // namespace skewlab
