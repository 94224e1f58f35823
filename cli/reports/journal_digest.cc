#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/reports/run_digests.h"
#include "cli/reports/thinned.h"
#include "common/csv/csv_reader.h"
#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

constexpr std::size_t most_windows = 1000;
constexpr std::size_t most_gain_entries = 200'000;  // for each method
constexpr std::size_t most_events = 2000;           // of each kind
constexpr int deepest_line = 4096;                  // above the brackets that a name may hold

struct KeptWindow {
  std::string line;
  double badness = 0;

  void absorb(KeptWindow&& later) {
    if (later.badness > badness) {
      *this = std::move(later);
    }
  }
};

struct KeptEvent {
  Json event;

  void absorb(KeptEvent&& /*later*/) {}
};

// Writing JSON recurses, so nesting has a limit.
bool nests_too_deeply(std::string_view line) {
  int depth = 0;
  return line.size() > deepest_line && std::ranges::any_of(line, [&](char c) {
           depth += c == '[' || c == '{' ? 1 : (c == ']' || c == '}') && depth > 0 ? -1 : 0;
           return depth > deepest_line;
         });
}

// The iterations and P are most of a window's line, and most windows are only counted.
std::string without_bulk(std::string_view line) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 2> parts{
      {{R"("P":[[)", "]]"}, {R"("history":[)", "]"}}};
  std::string kept(line);
  for (const auto& [opening, closing] : parts) {
    for (std::size_t at = 0; (at = kept.find(opening, at)) != std::string::npos;) {
      at += opening.size();
      kept.erase(at, kept.find(closing, at) - at);
    }
  }
  return kept;
}

class JournalReader {
 public:
  void add(const std::string& line) {
    Json event = Json::parse(without_bulk(line));
    const std::string kind = event.at("event");
    if (kind == "start") {
      begin(std::move(event));
    } else if (start_.is_null()) {
      throw InputError("expected the run's start before any other event");
    } else if (kind == "window") {
      add_window(event, line);
    } else if (kind == "stop") {
      stop_ = std::move(event);
    } else {
      event.erase("K");
      events_.try_emplace(kind, most_events).first->second.add({std::move(event)});
    }
  }

  [[nodiscard]] bool started() const { return !start_.is_null(); }

  Json digest() && {
    if (window_count_ > 0) {
      windows_.items().push_back(std::move(last_window_));
    }
    Json windows = Json::array();
    for (const KeptWindow& kept : windows_.items()) {
      for (Json& result : windows.emplace_back(Json::parse(kept.line)).at("results")) {
        result.erase("P");
      }
    }
    Json events = Json::array();
    for (auto& [kind, thinned] : events_) {
      for (KeptEvent& kept : thinned.items()) {
        events.push_back(std::move(kept.event));
      }
    }
    return {{"start", std::move(start_)},    {"stop", std::move(stop_)},
            {"windows", std::move(windows)}, {"window_count", window_count_},
            {"events", std::move(events)},   {"tallies", tallies_}};
  }

 private:
  void begin(Json event) {
    if (event.at("format") > result_format) {
      throw InputError(fmt::format("the run has format {}, and this release reads up to {}",
                                   event.at("format").dump(), result_format));
    }
    if (!started()) {
      const std::size_t entries =
          event.at("states").get<std::size_t>() * event.at("inputs").get<std::size_t>();
      const std::size_t fitting = most_gain_entries / std::max<std::size_t>(entries, 1);
      windows_ = Thinned<KeptWindow>(std::clamp<std::size_t>(fitting, 4, most_windows) / 2 * 2);
    }
    start_ = std::move(event);
  }

  // Counts a result, and returns how much a reader needs to see it: most of all an unstable gain
  // that was accepted, then any unstable one, then the furthest from the optimum.
  double tally(const std::string& method, const Json& result) {
    const Json& truth = result.at("truth");
    const bool accepted = result.at("accepted");
    const bool stable = !truth.is_null() && truth.at("stable");
    const bool unstable = !truth.is_null() && !stable;
    std::map<std::string, int>& counts = tallies_[method];
    counts["windows"] += 1;
    counts["accepted"] += accepted ? 1 : 0;
    counts["stable"] += stable ? 1 : 0;
    counts["unstable"] += unstable ? 1 : 0;
    counts["unstable_accepted"] += unstable && accepted ? 1 : 0;
    if (unstable) {
      return accepted ? 100 : 10;
    }
    const bool scored = stable && truth.at("gain_error").is_number();
    return scored ? std::min(truth.at("gain_error").get<double>(), 1.0) : 0;
  }

  void add_window(const Json& event, const std::string& line) {
    double badness = 0;
    for (const auto& [method, result] : event.at("results").items()) {
      badness += tally(method, result);
    }
    if (window_count_++ > 0) {
      windows_.add(std::move(last_window_));
    }
    last_window_ = {line, badness};
  }

  Json start_;
  Json stop_;
  Thinned<KeptWindow> windows_{most_windows};  // all but the last
  KeptWindow last_window_;
  std::size_t window_count_ = 0;
  std::map<std::string, Thinned<KeptEvent>> events_;
  std::map<std::string, std::map<std::string, int>> tallies_;
};

}  // namespace

Json journal_digest(const std::filesystem::path& journal) {
  std::ifstream file = open_input(journal);
  JournalReader reader;
  std::string line;
  for (std::int64_t number = 1; std::getline(file, line); ++number) {
    const auto refusal = [&](std::string_view why) {
      return InputError(fmt::format("{}, line {}: {}", journal.string(), number, why));
    };
    if (nests_too_deeply(line)) {
      throw refusal(fmt::format("it nests deeper than the limit of {}", deepest_line));
    }
    // A run that was killed, or is still going, may end inside a line.
    if (strip_blanks(line).empty() || (file.eof() && !Json::accept(line))) {
      continue;
    }
    try {
      reader.add(line);
    } catch (const Json::exception& error) {
      throw refusal(fmt::format("it is not an event of a run: {:.200}", error.what()));
    } catch (const InputError& error) {
      throw refusal(error.what());
    }
  }
  if (!reader.started()) {
    throw Failure(fmt::format("{} has no events, so the run never started", journal.string()));
  }
  try {
    return std::move(reader).digest();
  } catch (const Json::exception& error) {
    throw InputError(
        fmt::format("{}: a window is damaged: {:.200}", journal.string(), error.what()));
  }
}

}  // namespace skewlab
