// The few pieces of HTML and SVG that the report is made of. Arguments called `text` are escaped
// here, and those called `markup` are taken as they are.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bench4xpu::report {

/// Safe between tags and in a quoted attribute, in HTML and in XML.
std::string escape(std::string_view text);

/// At most `most` characters, with an ellipsis in the middle: labels often differ at their ends.
std::string shorten(std::string_view text, std::size_t most);

/// `<tag>markup</tag>`, with a class if one is given. Nothing if `markup` is empty.
std::string element(std::string_view tag, std::string_view markup, std::string_view css_class = "");

/// A `<ul>` of texts.
std::string bullet_list(const std::vector<std::string>& texts);

/// Cells of markup. A title that starts with `>` is that of a column of numbers. A column that is
/// empty in every row is left out, and a wide table scrolls by itself.
std::string table(const std::vector<std::string_view>& titles,
                  const std::vector<std::vector<std::string>>& rows);

/// `anchor` is `start`, `middle` or `end`.
std::string svg_text(double x, double y, std::string_view anchor, std::string_view text,
                     std::string_view attributes = "");

std::string svg_rect(double x, double y, double width, double height, std::string_view attributes,
                     std::string_view tooltip = "");

}  // namespace bench4xpu::report
