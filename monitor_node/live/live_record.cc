#include "monitor_node/live/live_record.h"

#include "common/scenario/scenario_source.h"
#include "common/scenario/scenario_writer.h"
#include "common/wire/message_codec.h"

namespace skewlab {

LiveRecord::LiveRecord(Scenario scenario, SavedRun& saved, const StateFolder& state,
                       bool print_summary)
    : scenario_(std::move(scenario)),
      saved_(saved),
      print_summary_(print_summary),
      log_(scenario_),
      feed_(scenario_),
      journal_(scenario_, journal_file(state),
               [this](std::string_view line) { feed_.add_event(line); }) {
  for (const std::string& injection : saved->injections()) {
    add_to_timetable(parse_injection(injection, "the saved run"));
  }
  journal_.file().read([this](std::string_view line) { feed_.add_event(line); });
  if (const Json window = Json::parse(feed_.latest_window()); !window.is_null()) {
    windows_on_record_ = window.at("index").get<std::int64_t>() + 1;
  }
}

LineFile LiveRecord::journal_file(const StateFolder& state) {
  if (!saved_->folder().empty()) {
    // Before the folder holds anything, so that a monitor which is killed now may come back to it.
    saved_.save();
    return LineFile(folder_.emplace(saved_->folder(), scenario_).journal_path());
  }
  // An endless run that nobody asked to record must not fill the disk.
  return LineFile(print_summary_ ? state.path_of("events.jsonl") : "/dev/null");
}

std::vector<RunObserver*> LiveRecord::observers() {
  std::vector<RunObserver*> all{&log_, &journal_, &feed_};
  if (folder_) {
    all.push_back(&*folder_);
  }
  all.push_back(this);
  return all;
}

void LiveRecord::add_to_timetable(const Injection& injection) {
  std::vector<Injection>& events = scenario_.events;
  events.insert(std::ranges::upper_bound(events, injection.at, {}, &Injection::at), injection);
}

void LiveRecord::on_gain(TrueTime /*at*/, const GainNotice& notice) {
  *saved_->mutable_deployed() = encode_gain(notice.gain);
  saved_.save();
}

void LiveRecord::on_injection(const Injected& injected) {
  const std::string text = injection_yaml(injected.injection);
  if (injected.ticket == 0 ||
      std::ranges::find(saved_->injections(), text) != saved_->injections().end()) {
    return;
  }
  add_to_timetable(injected.injection);
  saved_->add_injections(text);
  saved_.save();
  if (folder_) {
    folder_->save_scenario(injected.injection.at);
  }
}

void LiveRecord::on_stop(TrueTime at, const Totals& totals) {
  if (folder_) {
    folder_->save(at, journal_, totals);
  }
  if (print_summary_) {
    journal_.print_summary(totals);
  }
}

void LiveRecord::flush() {
  if (folder_) {
    folder_->flush(journal_);
  } else {
    journal_.file().flush();
  }
}

void LiveRecord::refresh(TrueTime reached, const Totals& totals) {
  saved_.keep_alive();
  if (folder_) {
    folder_->refresh(reached, journal_, totals);
  }
}

}  // namespace skewlab
