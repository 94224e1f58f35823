#include "cli/sweep/plan.h"

#include <fmt/format.h>

#include <boost/crc.hpp>
#include <future>

#include "common/scenario/scenario_writer.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

// CRC-64/XZ, which is the same on every machine, as std::hash need not be.
std::uint64_t checksum(std::string_view text) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true> crc;
  crc.process_bytes(text.data(), text.size());
  return crc.checksum();
}

bool is_seed(const Axis& axis) { return axis.key() == "seed"; }

}  // namespace

SweepPlan::SweepPlan(ScenarioSource source, const SweepShape& shape, int threads)
    : source_(std::move(source)), seeds_(shape.seeds), windows_(shape.windows) {
  for (const auto& [option, count] :
       {std::pair("--seeds", shape.seeds), {"--windows", shape.windows}}) {
    if (count < 1) {
      throw InputError(fmt::format("{} {}: expected at least 1", option, count));
    }
  }
  for (const std::string& assignment : shape.varied) {
    add_axis(Axis(assignment));
  }
  if (runs() > most_runs) {
    throw InputError(fmt::format("{} runs are past the limit of {}", runs(), most_runs));
  }
  // Nearly every mistake shows at an end of one axis, so the largest sweep is refused at once.
  for (const Dimension& dimension : dimensions_) {
    for (const std::int64_t end : dimension.axis.ends()) {
      std::ignore = scenario(end * dimension.stride);
    }
  }
  fingerprint_ = checksum(fmt::format("{} {} {} {} {}", SKEWLAB_VERSION, fmt::join(keys(), ","),
                                      seeds_, windows_, check_all(threads)));
}

void SweepPlan::add_axis(Axis axis) {
  if (is_seed(axis) && seeds_ > 1) {
    throw InputError("--vary seed and --seeds both choose the seeds; expected one of them");
  }
  for (Dimension& earlier : dimensions_) {
    const std::string& key = earlier.axis.key();
    if (key == axis.key() || key.starts_with(axis.key() + ".")) {
      throw InputError(
          fmt::format("--vary {} would overwrite the earlier --vary {}", axis.key(), key));
    }
    earlier.stride *= axis.size();
  }
  combinations_ *= axis.size();
  if (combinations_ > most_combinations) {
    throw InputError(fmt::format("--vary {}: {} combinations are past the limit of {}", axis.key(),
                                 combinations_, most_combinations));
  }
  dimensions_.push_back({std::move(axis)});
}

std::vector<std::string> SweepPlan::keys() const {
  std::vector<std::string> keys;
  for (const Dimension& dimension : dimensions_) {
    if (!is_seed(dimension.axis)) {
      keys.push_back(dimension.axis.key());
    }
  }
  return keys;
}

std::vector<std::string> SweepPlan::values(std::int64_t combination) const {
  std::vector<std::string> values;
  for (const Dimension& dimension : dimensions_) {
    if (!is_seed(dimension.axis)) {
      values.push_back(dimension.value(combination));
    }
  }
  return values;
}

Scenario SweepPlan::scenario(std::int64_t combination) const {
  ScenarioSource source = source_;
  for (const Dimension& dimension : dimensions_) {
    source.set(dimension.axis.key(), dimension.value(combination), "--vary");
  }
  return source.resolve();
}

// Returns a checksum of all that decides the combination's rows.
std::uint64_t SweepPlan::check(std::int64_t combination) const {
  Scenario resolved = scenario(combination);
  resolved.name.clear();
  resolved.description.clear();
  return checksum(fmt::format("{}\n{}\n{}", combination, fmt::join(values(combination), "\n"),
                              scenario_yaml(resolved)));
}

// A sum does not depend on how the work is split.
std::uint64_t SweepPlan::check_all(int threads) const {
  const std::int64_t shares = std::min<std::int64_t>(threads, combinations_);
  const auto check_share = [&](std::int64_t share) {
    std::uint64_t sum = 0;
    for (auto i = combinations_ * share / shares; i < combinations_ * (share + 1) / shares; ++i) {
      sum += check(i);
    }
    return sum;
  };
  std::vector<std::future<std::uint64_t>> sums;
  sums.reserve(shares);
  for (std::int64_t share = 0; share < shares; ++share) {
    sums.push_back(std::async(std::launch::async, check_share, share));
  }
  std::uint64_t total = 0;
  for (auto& sum : sums) {
    total += sum.get();
  }
  return total;
}

}  // namespace skewlab
