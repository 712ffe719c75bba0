// The three kinds of plot: series on two axes, bars, and a heat map. They know nothing of records.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/report/axis.hpp"
#include "results/report/figure.hpp"

namespace bench4xpu::report {

struct Datum {
    double x = 0;
    double y = 0;
    double low = y;  ///< the interval around y
    double high = y;
};

struct Series {
    std::string label;
    Pen pen;
    std::vector<Datum> data;  ///< by rising x
    bool guide = false;       ///< it is cut off at the frame, and does not widen the axes
};

/// Words above a place in the plot. They move up or down to keep clear of earlier ones.
struct Tag {
    double x = 0;
    double y = 0;
    std::string text;
    std::string_view colour = "#1f2328";
    bool rises = false;  ///< it lies along the line on which y is proportional to x
};

struct Chart {
    Axis x;
    Axis y;
    std::vector<Series> series;
    std::vector<Tag> tags = {};
};

/// A dense series loses its markers and keeps the extremes of each pixel column, so the drawing's
/// size does not grow with the data.
std::string draw_chart(Chart chart, Size size);

struct Bar {
    Pen pen;
    double value = 0;
    std::string text;  ///< at its end
};

struct BarRow {
    std::string label;
    std::vector<Bar> bars;
};

/// Sets the height of `size`.
std::string draw_bars(const std::vector<BarRow>& rows, Size& size);

struct Cell {
    std::uint64_t column = 0;
    std::uint64_t row = 0;
    std::optional<double> value;  ///< a cell with none is crossed out
    std::string tooltip;
};

struct HeatMap {
    std::string column_title;
    std::string row_title;
    std::string value_title;
    std::vector<Cell> cells;
};

std::string draw_heat_map(const HeatMap& map, Size size);

}  // namespace bench4xpu::report
