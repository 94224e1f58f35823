// Any bytes are refused with an InputError, or give a scenario that is written back unchanged.
#include <cstdint>
#include <cstdlib>

#include "common/scenario/scenario_source.h"
#include "common/scenario/scenario_writer.h"
#include "common/scenario/trace_file.h"
#include "common/text/errors.h"

namespace {

// The text that `read` makes of the input; empty if it refuses the input.
template <typename Read>
std::string unless_refused(Read read) {
  try {
    return read();
  } catch (const skewlab::InputError&) {
    return "";
  }
}

std::string rewrite_scenario(std::string_view text) {
  return scenario_yaml(skewlab::ScenarioSource::parse(text, "fuzz").resolve());
}

std::string rewrite_injection(std::string_view text) {
  return injection_yaml(skewlab::parse_injection(text, "fuzz"));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  for (const auto rewrite : {rewrite_scenario, rewrite_injection}) {
    const std::string written = unless_refused([&] { return rewrite(text); });
    if (!written.empty() && rewrite(written) != written) {
      std::abort();
    }
  }
  // An override of a link can name a file, and the fuzzer is to open none.
  if (text.find("links") == std::string_view::npos) {
    unless_refused([&] {
      static const auto starter = skewlab::ScenarioSource::load("starter");
      auto source = starter;
      source.apply(text);
      return scenario_yaml(source.resolve());
    });
  }
  unless_refused([&] { return std::to_string(skewlab::parse_trace(text, "fuzz").size()); });
  return 0;
}
