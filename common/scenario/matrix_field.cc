#include "common/scenario/matrix_field.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/math/linalg.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

using NumberRows = std::vector<std::vector<double>>;

void check_dimension(const Field& field, std::size_t size) {
  if (size > limits::dimension) {
    field.refuse(fmt::format("past the limit of {} rows or columns", limits::dimension));
  }
}

// Entries stand apart by blanks or commas, and rows by semicolons or line ends.
NumberRows matlab_rows(const Field& field, std::string_view text) {
  text = strip_blanks(text);
  text.remove_suffix(text.ends_with("];") ? 1 : 0);
  if (text.starts_with('[') && text.ends_with(']')) {
    text = text.substr(1, text.size() - 2);
  }
  NumberRows rows;
  bool row_is_open = false;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(" \t\r,;\n"), text.size());
    if (end == 0) {
      row_is_open = row_is_open && text[0] != ';' && text[0] != '\n';
      text.remove_prefix(1);
      continue;
    }
    const auto entry = plain_number(text.substr(0, end));
    if (!entry) {
      field.refuse(
          fmt::format("expected a finite number within {:g} and with no leading zero, but found {}",
                      limits::magnitude, in_quotes(text.substr(0, end))));
    }
    if (!row_is_open) {
      rows.emplace_back();
      row_is_open = true;
    }
    rows.back().push_back(*entry);
    check_dimension(field, std::max(rows.size(), rows.back().size()));
    text.remove_prefix(end);
  }
  return rows;
}

// YAML splits an unquoted [1, 2; 3, 4] at its commas, so such a list is joined up again.
NumberRows flat_list_rows(const Field& field) {
  const auto items = field.node().items();
  const auto is_matlab = [](const YamlNode& item) {
    return item.text.find_first_of(" ;") != std::string::npos;
  };
  std::vector<double> row;
  row.reserve(items.size());
  for (const YamlNode& item : items) {
    const auto entry = plain_number(item.text);
    if (item.kind == YamlNode::Kind::scalar && entry) {
      row.push_back(*entry);
    } else if (!is_matlab(item)) {
      row.push_back(field.item(row.size()).number());
    } else {
      std::string joined;
      for (std::size_t i = 0; i < items.size(); ++i) {
        joined.append(field.item(i).text("a number")).append(",");
      }
      return matlab_rows(field, joined);
    }
  }
  check_dimension(field, row.size());
  return {std::move(row)};
}

NumberRows number_rows(const Field& field) {
  if (!field.is(YamlNode::Kind::list)) {
    const std::string& text = field.text("a matrix, such as [[1, 2], [3, 4]] or \"[1 2; 3 4]\"");
    if (std::ranges::count(text, ',') == 1 && text.find_first_of("[; ") == std::string::npos) {
      field.expected("a decimal point, or brackets around a list");
    }
    return matlab_rows(field, text);
  }
  const auto items = field.node().items();
  if (items.empty() || items[0].kind != YamlNode::Kind::list) {
    return flat_list_rows(field);
  }
  check_dimension(field, items.size());
  NumberRows rows;
  for (const Field& row : field.list(limits::dimension)) {
    NumberRows read = row.is(YamlNode::Kind::list) ? flat_list_rows(row) : NumberRows();
    if (read.size() != 1) {
      row.expected("one row of numbers, such as [1, 2]");
    }
    rows.push_back(std::move(read[0]));
  }
  return rows;
}

[[noreturn]] void refuse_shape(const Field& field, std::string_view expected, const Matrix& found) {
  field.refuse(fmt::format("expected {}, but found {}x{}", expected, found.rows(), found.cols()));
}

bool is_list_of(const Matrix& matrix, Index size) {
  return matrix.size() == size && std::min(matrix.rows(), matrix.cols()) == 1;
}

}  // namespace

Matrix read_matrix(const Field& field) {
  const NumberRows rows = number_rows(field);
  if (rows.empty() || rows[0].empty()) {
    field.refuse("expected at least one number, but it is empty");
  }
  Matrix matrix(rows.size(), rows[0].size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].size() != rows[0].size()) {
      const bool listed = field.node().items().size() == rows.size();
      (listed ? field.item(i) : field)
          .refuse(fmt::format("expected {} numbers as in the first row, but row {} has {}",
                              rows[0].size(), i + 1, rows[i].size()));
    }
    std::ranges::copy(rows[i], matrix.row(static_cast<Index>(i)).begin());
  }
  return matrix;
}

Matrix read_state_rows(const Field& field, Index states) {
  Matrix matrix = read_matrix(field);
  if (matrix.rows() == states) {
    return matrix;
  }
  if (!is_list_of(matrix, states)) {
    refuse_shape(field, fmt::format("{} rows, one per state", states), matrix);
  }
  return matrix.transpose();
}

Matrix read_gain(const Field& field, Index inputs, Index states) {
  Matrix gain = field ? read_matrix(field) : Matrix::Zero(1, 1);
  if (gain.rows() == inputs && gain.cols() == states) {
    return gain;
  }
  if (gain.size() == 1 && gain(0, 0) == 0) {
    return Matrix::Zero(inputs, states);
  }
  if (states != 1 || !is_list_of(gain, inputs)) {
    refuse_shape(
        field, fmt::format("{}x{}, a row per input and a column per state", inputs, states), gain);
  }
  return gain.transpose();
}

Vector read_vector(const Field& field, Index size, std::string_view each) {
  if (!field) {
    return Vector::Zero(size);
  }
  const Matrix matrix = read_matrix(field);
  if (matrix.size() == 1 && field.is(YamlNode::Kind::scalar)) {
    return Vector::Constant(size, matrix(0, 0));
  }
  if (!is_list_of(matrix, size)) {
    refuse_shape(field, fmt::format("a number, or a list of {} with one per {}", size, each),
                 matrix);
  }
  return Eigen::Map<const Vector>(matrix.data(), size);
}

Vector read_deviations(const Field& field, Index size, std::string_view each) {
  Vector deviations = read_vector(field, size, each);
  if (deviations.minCoeff() < 0) {
    field.refuse(fmt::format("expected a standard deviation of 0 or more, but found {}",
                             deviations.minCoeff()));
  }
  return deviations;
}

Matrix read_weight(const Field& field, Index size, std::string_view each, Definiteness required) {
  if (!field) {
    return Matrix::Identity(size, size);
  }
  Matrix weight = read_matrix(field);
  if (is_list_of(weight, size) || (weight.size() == 1 && field.is(YamlNode::Kind::scalar))) {
    weight = read_vector(field, size, each).asDiagonal();
  } else if (weight.rows() != size || weight.cols() != size) {
    refuse_shape(
        field,
        fmt::format("a number, a list of {0} with one per {1}, or a {0}x{0} matrix", size, each),
        weight);
  }
  if (const auto fault = weight_fault(weight, required)) {
    field.refuse(fmt::format("{} {}", field.node().key, *fault));
  }
  return symmetrised(weight);
}

}  // namespace skewlab
