// Any bytes are either refused with an InputError or give a log that is whole and finite.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "common/csv/log.h"
#include "common/csv/sampling.h"
#include "common/text/errors.h"

namespace {

void read_fuzzed_table(const std::string& text, const skewlab::LogSelection& selection,
                       std::string_view known_column) {
  try {
    std::istringstream stream(text);
    skewlab::CsvReader reader(stream, "fuzzed", known_column);
    const skewlab::Log log = read_logs(reader, {&selection, 1}).front();
    const double period_s = skewlab::estimate_spacing(log.stamps_ns, log.values)
                                .value_or(skewlab::SampleSpacing{1, 1})
                                .period_s;
    if (log.values.size() != log.stamps_ns.size() * log.columns.size() ||
        !std::ranges::all_of(log.values, [](double value) { return std::isfinite(value); }) ||
        !std::isfinite(period_s) || period_s <= 0) {
      std::abort();
    }
  } catch (const skewlab::InputError&) {
    return;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  read_fuzzed_table(text, {}, "");
  // The first line also serves as a choice of columns.
  read_fuzzed_table(text, {"1", text.substr(0, text.find('\n')), std::chrono::milliseconds(1)},
                    "t");
  return 0;
}
