#pragma once

#include <skewlab.pb.h>

#include "common/live/state_folder.h"

namespace skewlab {

// What a monitor needs to take its run over after it was killed.
class SavedRun {
 public:
  // Finds the run of a monitor that had this fingerprint and was alive in the last ten minutes, if
  // it `may_resume`. Otherwise it is a new run, with a random id.
  SavedRun(const StateFolder& folder, std::uint64_t fingerprint, bool may_resume);

  [[nodiscard]] bool resumed() const { return resumed_; }
  wire::SavedRun* operator->() { return &facts_; }
  const wire::SavedRun* operator->() const { return &facts_; }

  void save();
  // Saves now and then, as a sign of life.
  void keep_alive();

 private:
  const StateFolder& folder_;
  wire::SavedRun facts_;
  bool resumed_ = false;
  std::chrono::steady_clock::time_point next_save_;
};

}  // namespace skewlab
