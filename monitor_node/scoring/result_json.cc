#include "monitor_node/scoring/result_json.h"

#include <nlohmann/json.hpp>

namespace skewlab {
namespace {

template <typename T>
Json value_or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <typename Entries>
Json list_json(const Entries& entries) {
  Json::array_t list;
  list.reserve(entries.size());
  for (Index i = 0; i < entries.size(); ++i) {
    list.emplace_back(entries(i));
  }
  return list;
}

Json box_score_json(const BoxScore& box) {
  Json json;
  json["stable"] = box.stable;
  json["worst_margin"] = box.worst_margin;
  json["worst_cost"] = value_or_null(box.worst_cost);
  json["every_corner"] = box.every_corner;
  return json;
}

Json truth_json(const Truth& truth) {
  Json json;
  json["stable"] = truth.stable;
  json["spectral_radius"] = truth.spectral_radius;
  json["cost_ratio"] = value_or_null(truth.cost_ratio);
  json["loop_cost_ratio"] = value_or_null(truth.loop_cost_ratio);
  json["gain_error"] = value_or_null(truth.gain_error);
  json["learning_gap"] = value_or_null(truth.learning_gap);
  if (truth.analysis) {
    Json& analysis = json["analysis"];
    analysis["theorem1_measure"] = value_or_null(truth.analysis->theorem1_measure);
    analysis["corollary1_holds"] = value_or_null(truth.analysis->corollary1_holds);
    analysis["theorem2_bound"] = value_or_null(truth.analysis->theorem2_bound);
  }
  if (truth.box) {
    json["box"] = box_json(*truth.box, "learned");
  }
  return json;
}

// The offset and drift are null where no alignment was found.
void add_alignment(const std::optional<Alignment>& alignment, Json& json) {
  json["offset_s"] = alignment ? Json(alignment->offset_s) : Json();
  json["drift_ppm"] = alignment ? Json(alignment->drift_ppm) : Json();
  if (!alignment) {
    return;
  }
  json["offset_error_s"] = alignment->offset_error_s;
  json["drift_error_ppm"] = alignment->drift_error_ppm;
  Json& steps = json["offset_steps"] = Json::array();
  for (const OffsetStep& step : alignment->steps) {
    Json& entry = steps.emplace_back();
    entry["at_s"] = step.at_s;
    entry["size_s"] = step.size_s;
  }
  json["outliers"] = alignment->outliers;
  json["fit"] = alignment->fit;
  Json& operating_point = json["operating_point"];
  if (alignment->operating_state.size() > 0) {
    operating_point["state"] = list_json(alignment->operating_state);
    operating_point["input"] = list_json(alignment->operating_input);
  }
}

Json history_json(const std::vector<Iterate>& iterations) {
  Json history = Json::array();
  for (const Iterate& iterate : iterations) {
    Json& entry = history.emplace_back();
    entry["K_change"] = iterate.K_change;
    entry["P_change"] = iterate.P_change;
    entry["K_distance"] = (iterate.K - iterations.back().K).norm();
  }
  return history;
}

}  // namespace

Json matrix_json(const Matrix& matrix) {
  Json rows;
  for (Index row = 0; row < matrix.rows() && matrix.cols() > 0; ++row) {
    rows.push_back(list_json(matrix.row(row)));
  }
  return rows;
}

Json solution_json(const RiccatiSolution& solution) {
  Json json;
  if (solution.solved) {
    json["K"] = matrix_json(solution.K);
    json["P"] = matrix_json(solution.P);
  }
  return json;
}

Json box_json(const BoxComparison& box, const char* gain_name) {
  Json json;
  json["nominal"] = box.nominal ? box_score_json(*box.nominal) : Json();
  json[gain_name] = box_score_json(box.learned);
  return json;
}

Json result_json(const Learned& learned, const std::optional<Truth>& truth) {
  Json json;
  json["status"] = std::string(name(learned.status));
  json["iterations"] = learned.iterations.size();
  json["transitions"] = learned.transitions;
  json["K"] = matrix_json(learned.K);
  json["P"] = matrix_json(learned.P);
  json["accepted"] = learned.accepted;
  json["reason"] = learned.reason;
  if (learned.method == Method::aligned) {
    add_alignment(learned.alignment, json);
  }
  json["truth"] = truth ? truth_json(*truth) : Json();
  json["history"] = history_json(learned.iterations);
  return json;
}

}  // namespace skewlab
