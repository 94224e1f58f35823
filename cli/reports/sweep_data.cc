#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "cli/reports/report_data.h"
#include "common/csv/columns.h"
#include "common/csv/csv_reader.h"
#include "common/text/errors.h"
#include "common/text/units.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

constexpr std::size_t most_sweep_cells = 2'000'000;
constexpr double least_gain_error = 1e-12;  // the floor of the plots

// The values that one column takes, numbered in the order in which they appear.
class Dimension {
 public:
  Dimension(const CsvReader& reader, std::size_t column)
      : column_(column), name_(reader.columns()[column].name) {}

  std::uint32_t index_of(const CsvReader& reader) {
    const std::string_view cell = reader.cell(column_);
    if (labels_.empty() || cell != latest_cell_) {
      latest_cell_ = cell;
      const auto [entry, added] = indices_.try_emplace(latest_cell_, labels_.size());
      latest_ = entry->second;
      if (added) {
        labels_.push_back(cell_text(cell));
      }
    }
    return latest_;
  }

  // {name, labels} and, if the labels are all numbers of one kind, {numbers, unit}.
  [[nodiscard]] Json json() const {
    Json json{{"name", name_}, {"labels", labels_}};
    std::vector<double> numbers;
    std::optional<std::string_view> unit;
    for (const std::string& label : labels_) {
      const std::optional<double> plain = parse_cell_number(label);
      const std::optional<Quantity> quantity = plain ? Quantity{*plain, ""} : split_quantity(label);
      if (!quantity) {
        return json;
      }
      numbers.push_back(quantity->number);
      if (plain == 0) {
        continue;
      }
      unit = unit.value_or(quantity->unit);
      const std::optional<Duration> own = time_unit(quantity->unit);
      if (const std::optional<Duration> common = time_unit(*unit); own && common) {
        numbers.back() *= to_seconds(*own) / to_seconds(*common);
      } else if (quantity->unit != *unit) {
        return json;
      }
    }
    json["numbers"] = numbers;
    json["unit"] = unit.value_or("");
    return json;
  }

 private:
  std::size_t column_;
  std::string name_;
  std::vector<std::string> labels_;
  std::unordered_map<std::string, std::uint32_t> indices_;
  std::string latest_cell_;
  std::uint32_t latest_ = 0;
};

// Sums, so that the page can pool any cells by adding them.
struct SweepSums {
  std::int64_t rows = 0;
  std::int64_t optimal = 0;
  std::int64_t stable = 0;
  std::int64_t unstable = 0;
  std::int64_t accepted = 0;
  std::int64_t unstable_accepted = 0;
  std::int64_t failed = 0;
  std::int64_t scored = 0;  // rows with a gain error
  double log_error = 0;     // of its logarithm to base 10
};

class SweepReader {
 public:
  explicit SweepReader(CsvReader& reader) : reader_(reader) {
    const std::size_t seed = column("seed");
    if (std::min({status_, accepted_, stable_, unstable_, optimal_, gain_error_}) < seed) {
      throw InputError(fmt::format("{}: only the varied keys may stand before the column seed",
                                   reader.origin()));
    }
    for (std::size_t i = 0; i < reader.columns().size(); ++i) {
      // pandas puts the rows' numbers first, with no name. Only a key has a dot in its name.
      const std::string& name = reader.columns()[i].name;
      if (i < seed ? !name.empty() : name.find('.') != std::string::npos) {
        dimensions_.emplace_back(reader, i);
      }
    }
    if (dimensions_.empty()) {
      dimensions_.emplace_back(reader, column("window"));
    }
    dimensions_.emplace_back(reader, column("method"));
  }

  Json read() && {
    const std::size_t version = column("sweep");
    // A sweep that was killed, or is still going, may end inside a row.
    while (reader_.next() && (reader_.row().ended || reader_.row().cells.size() > version)) {
      if (const std::string_view text = reader_.cell(version);
          reader_.row().ended && !text.starts_with("v1-")) {
        throw InputError(fmt::format("{}: this release reads version v1, but found {}",
                                     reader_.place(version), in_quotes(text)));
      }
      add_row(cell_of_row());
    }
    if (sums_.empty()) {
      throw Failure(fmt::format("{} has no rows yet", reader_.origin()));
    }
    return json();
  }

 private:
  [[nodiscard]] std::size_t column(std::string_view name) const {
    return find_columns(reader_, name).front();
  }

  [[nodiscard]] bool truth_value(std::size_t column) const {
    const std::string_view cell = reader_.cell(column);
    const bool value = same_word(cell, "true");
    if (!value && !same_word(cell, "false")) {
      throw InputError(fmt::format("{}: expected true or false, but found {}",
                                   reader_.place(column), in_quotes(cell)));
    }
    return value;
  }

  SweepSums& cell_of_row() {
    place_.clear();
    for (Dimension& dimension : dimensions_) {
      place_.push_back(dimension.index_of(reader_));
    }
    const auto [entry, added] = cells_.try_emplace(place_, sums_.size());
    if (added) {
      if (sums_.size() == most_sweep_cells) {
        throw InputError(
            fmt::format("{} has more than the limit of {} million combinations of keys and method",
                        reader_.origin(), most_sweep_cells / 1'000'000));
      }
      sums_.emplace_back();
    }
    return sums_[entry->second];
  }

  void add_row(SweepSums& sums) const {
    const bool unstable = truth_value(unstable_);
    const bool accepted = truth_value(accepted_);
    ++sums.rows;
    sums.optimal += truth_value(optimal_) ? 1 : 0;
    sums.stable += truth_value(stable_) ? 1 : 0;
    sums.unstable += unstable ? 1 : 0;
    sums.accepted += accepted ? 1 : 0;
    sums.unstable_accepted += unstable && accepted ? 1 : 0;
    sums.failed += same_word(reader_.cell(status_), "failed") ? 1 : 0;
    if (const std::optional<double> error = reader_.number(gain_error_)) {
      ++sums.scored;
      sums.log_error += std::log10(std::max(*error, least_gain_error));
    }
  }

  // Each list has an entry for each cell.
  [[nodiscard]] Json json() const {
    Json keys = Json::array();
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
      std::vector<std::uint32_t> indices(sums_.size());
      for (const auto& [place, cell] : cells_) {
        indices[cell] = place[i];
      }
      keys.emplace_back(dimensions_[i].json())["indices"] = indices;
    }
    const auto list = [&](auto member) {
      Json::array_t values;
      values.reserve(sums_.size());
      for (const SweepSums& sums : sums_) {
        values.emplace_back(std::invoke(member, sums));
      }
      return values;
    };
    Json data{{"keys", nullptr}, {"method", std::move(keys.back())}, {"sums", nullptr}};
    keys.erase(keys.size() - 1);
    data["keys"] = std::move(keys);
    data["sums"] = {{"rows", list(&SweepSums::rows)},
                    {"optimal", list(&SweepSums::optimal)},
                    {"stable", list(&SweepSums::stable)},
                    {"unstable", list(&SweepSums::unstable)},
                    {"accepted", list(&SweepSums::accepted)},
                    {"unstable_accepted", list(&SweepSums::unstable_accepted)},
                    {"failed", list(&SweepSums::failed)},
                    {"scored", list(&SweepSums::scored)},
                    {"log_error", list([](const SweepSums& sums) {
                       return std::round(sums.log_error * 1000) / 1000;
                     })}};
    return data;
  }

  CsvReader& reader_;
  std::size_t status_ = column("status");
  std::size_t accepted_ = column("accepted");
  std::size_t stable_ = column("stable");
  std::size_t unstable_ = column("unstable");
  std::size_t optimal_ = column("optimal");
  std::size_t gain_error_ = column("gain_error");
  std::vector<Dimension> dimensions_;  // the keys, and then the method
  std::u32string place_;               // an index in each dimension, as a type that has a hash
  std::unordered_map<std::u32string, std::size_t> cells_;
  std::vector<SweepSums> sums_;
};

}  // namespace

Json sweep_report_data(const std::filesystem::path& table) {
  std::ifstream file = open_input(table);
  CsvReader reader(file, table, "seed");
  Json data = SweepReader(reader).read();
  data["name"] = table.filename().string();
  return data;
}

}  // namespace skewlab
