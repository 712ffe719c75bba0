#include "workloads/gemm/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <optional>

#include "core/arithmetic.hpp"
#include "core/random.hpp"
#include "support/parse.hpp"
#include "support/table.hpp"

namespace bench4xpu {
namespace {

/// One encoder block. The defaults are the block that CHARM calls `new1`.
struct Transformer {
    std::uint64_t batch = 72;
    std::uint64_t seq = 192;
    std::uint64_t heads = 12;
    std::uint64_t head_dim = 64;
    double mlp_ratio = 4;
};

std::uint64_t transformer_extent(double value, std::string_view formula) {
    if (value < 1 || value > kMaxLayerExtent) {
        throw InputError(fmt::format("--model transformer: {} is {:g}, outside 1 to {}", formula,
                                     value, kMaxLayerExtent));
    }
    return static_cast<std::uint64_t>(value);
}

/// Attention's sequences are folded into M, as CHARM has them; the operations are the same.
std::vector<Layer> transformer_layers(const Transformer& block) {
    const auto tokens = transformer_extent(1.0 * block.batch * block.seq, "batch x seq");
    const auto width = transformer_extent(1.0 * block.heads * block.head_dim, "heads x head_dim");
    const auto qkv = transformer_extent(3.0 * width, "3 x heads x head_dim");
    const auto hidden =
        transformer_extent(std::round(block.mlp_ratio * width), "mlp_ratio x heads x head_dim");
    return {{tokens, width, qkv},
            {tokens, block.head_dim, block.seq, block.heads},
            {tokens, block.seq, block.head_dim, block.heads},
            {tokens, width, width},
            {tokens, width, hidden},
            {tokens, hidden, width}};
}

Model transformer_model(std::string_view settings) {
    constexpr Names<5> kKeys{"batch", "seq", "heads", "head_dim", "mlp_ratio"};
    Transformer block;
    const std::array counts{&block.batch, &block.seq, &block.heads, &block.head_dim};
    for (const std::string& setting : split_list(settings)) {
        if (setting.empty()) {
            continue;
        }
        const std::vector<std::string> parts = split(setting, '=');
        if (parts.size() != 2) {
            throw InputError(
                fmt::format("--model transformer: '{}' is not a setting such as seq=512", setting));
        }
        const std::size_t key = parse_choice(parts[0], "--model transformer", kKeys);
        const std::string what = fmt::format("--model transformer: {}", kKeys.at(key));
        if (key < counts.size()) {
            *counts.at(key) = parse_count(parts[1], what, 1, kMaxLayerExtent);
        } else {
            block.mlp_ratio = parse_real(parts[1], what);
        }
    }
    Model model{fmt::format("transformer:batch={},seq={},heads={},head_dim={},mlp_ratio={}",
                            block.batch, block.seq, block.heads, block.head_dim, block.mlp_ratio),
                transformer_layers(block)};
    static_cast<void>(model.operations());
    return model;
}

/// The lists of CHARM (Zhuang et al., FPGA 2023), with vit's K = 3024 as published.
std::vector<Model> built_in_models() {
    std::vector<Layer> ncf;
    for (std::uint64_t k = 4096; k >= 32; k /= 2) {
        ncf.push_back({3072, k, k / 2});
    }
    ncf.push_back({3072, 32, 1});
    return {
        {"bert",
         {{3072, 1024, 3072},
          {3072, 1024, 1024},
          {3072, 1024, 4096},
          {3072, 4096, 1024},
          {512, 64, 512, 96},
          {512, 512, 64, 96}}},
        {"vit",
         {{3072, 3024, 1024},
          {3072, 1024, 3072},
          {3072, 1024, 1024},
          {3072, 1024, 4096},
          {3072, 4096, 1024},
          {64, 64, 64, 768},
          {64, 64, 64, 768}}},
        {"ncf", ncf},
        {"mlp", {{3072, 2048, 4096}, {3072, 4096, 4096}, {3072, 4096, 4096}, {3072, 4096, 1024}}},
        {"new", transformer_layers({.batch = 1, .heads = 3})},
        {"new1", transformer_layers({})},
    };
}

struct LayerColumns {
    std::size_t m = 0;
    std::size_t k = 0;
    std::size_t n = 0;
    std::optional<std::size_t> batch;
    bool named = false;
};

/// The column of exactly this title, or else the only one with this word, as in `size_m`.
std::optional<std::size_t> column_with(const Table& table, std::string_view word) {
    const auto has_word = [&](const std::string& title) {
        return std::ranges::count(words_of(title), word) > 0;
    };
    const auto exact = table.column({word});
    if (exact || std::ranges::count_if(table.header, has_word) != 1) {
        return exact;
    }
    return std::ranges::find_if(table.header, has_word) - table.header.begin();
}

LayerColumns layer_columns(const Table& table) {
    const auto m = column_with(table, "m");
    const auto k = column_with(table, "k");
    const auto n = column_with(table, "n");
    if (m && k && n && m != k && k != n && m != n) {
        const auto batch =
            table.column({"batch", "batches", "batch_size", "batch_count", "b", "count"});
        return {*m, *k, *n, batch ? batch : column_with(table, "batch"), true};
    }
    // Between blanks, a title of a few words looks like a header too.
    if (m || k || n || (!table.header.empty() && table.separator != ' ')) {
        throw InputError(fmt::format("{}: the header has no column {}; a model needs M, K and N",
                                     table.source, !m ? "M" : (!k ? "K" : "N")));
    }
    // A first column of words names the layers, unless that would leave too few for M, K and N.
    const bool labelled = std::all_of(table.rows.begin(), table.rows.end(), [](const auto& row) {
        return row.cells.size() > 3 && row.cell(0).find_first_of("+-0123456789") != 0;
    });
    const std::size_t first = labelled ? 1 : 0;
    return {first, first + 1, first + 2, first + 3};
}

std::string ignored_titles(const Table& table, const LayerColumns& used) {
    if (!used.named) {
        const std::string line =
            join(table.unmatched_header ? table.unmatched_header->cells : table.header, " ");
        const bool may_be_header =
            !table.header.empty() || std::ranges::count(words_of(line), "k") > 0;
        return may_be_header ? fmt::format(R"("{}" (the columns are read as M, K, N, batch))", line)
                             : "";
    }
    std::vector<std::string> titles;
    for (std::size_t column = 0; column < table.header.size(); ++column) {
        if (column != used.m && column != used.k && column != used.n && column != used.batch &&
            !table.header[column].empty() &&
            (column > 0 || is_number(table.rows.front().cell(column)))) {
            titles.push_back(fmt::format(R"(column "{}")", table.header[column]));
        }
    }
    return join(titles);
}

}  // namespace

std::uint64_t Layer::operations() const {
    std::uint64_t product = 2;
    for (const std::uint64_t extent : {m, k, n, batch}) {
        product = checked_product(product, extent, "the operation count");
    }
    return product;
}

std::string Layer::text() const {
    return fmt::format("{}x{}x{}{}", m, k, n, batch == 1 ? "" : fmt::format("x{}", batch));
}

std::string Model::digest() const {
    std::uint64_t bits = 0;
    for (const Layer& layer : layers) {
        for (const std::uint64_t extent : {layer.m, layer.k, layer.n, layer.batch}) {
            bits = random_bits(bits, extent);
        }
        bits += layer.count - 1;
    }
    return fmt::format("{:08x}", bits >> 32U);
}

std::uint64_t Model::operations() const {
    std::uint64_t total = 0;
    for (const Layer& layer : layers) {
        if (__builtin_add_overflow(total, layer.operations(), &total)) {
            throw InputError("the model's operation count overflows 64 bits");
        }
    }
    return total;
}

Model model_from_table(const Table& table) {
    if (table.rows.size() > kMaxLayers) {
        throw InputError(fmt::format("{}: {} layers are too many; the most is {}", table.source,
                                     table.rows.size(), kMaxLayers));
    }
    const LayerColumns columns = layer_columns(table);
    Model model{.name = table.source, .from_file = true, .ignored = ignored_titles(table, columns)};
    for (const TableRow& row : table.rows) {
        const std::string line = fmt::format("{}, line {}", table.source, row.line);
        if (!columns.named && row.cells.size() > *columns.batch + 1) {
            throw InputError(line + ": more columns than M, K, N and batch; name them in a header");
        }
        const auto is_cut_off = [&](const std::string& cell) {
            return table.separator == ',' && cell.size() == 3 && cell[0] == '0' && is_number(cell);
        };
        if ((columns.named && is_number(row.cell(table.header.size()))) ||
            (!columns.named && std::any_of(row.cells.begin() + 1, row.cells.end(), is_cut_off))) {
            throw InputError(line + ": a number too many; write thousands without a comma");
        }
        const auto extent = [&](std::size_t column) {
            return table.count(row, column, 1, kMaxLayerExtent);
        };
        const bool batched = columns.batch && !row.cell(*columns.batch).empty();
        model.layers.push_back({extent(columns.m), extent(columns.k), extent(columns.n),
                                batched ? extent(*columns.batch) : 1});
        try {
            static_cast<void>(model.operations());
        } catch (const InputError& error) {
            throw InputError(line + ": " + error.what());
        }
    }
    return model;
}

std::optional<std::filesystem::path> config_path(std::string_view text) {
    if (to_lower(text).ends_with(".json")) {
        return text;
    }
    // A built-in name wins over a folder of that name.
    const std::filesystem::path inside = std::filesystem::path(text) / "config.json";
    std::error_code unknown;
    return std::ranges::count(built_in_models(), to_lower(trim(text)), &Model::name) == 0 &&
                   std::filesystem::exists(inside, unknown)
               ? std::optional(inside)
               : std::nullopt;
}

Model load_model(std::string_view text) {
    const std::string name = to_lower(trim(text));
    for (const Model& model : built_in_models()) {
        if (model.name == name) {
            return model;
        }
    }
    constexpr std::string_view kTransformer = "transformer:";
    if ((name + ':').starts_with(kTransformer)) {
        return transformer_model(name.substr(std::min(kTransformer.size(), name.size())));
    }
    if (config_path(text)) {
        throw InputError(fmt::format("--model: expected {}, got {}, which only `-w gemm` reads",
                                     kModelHelp, text));
    }
    std::error_code unknown;
    if (name.find_first_of("./") == std::string::npos && !std::filesystem::exists(text, unknown)) {
        throw InputError(
            fmt::format("--model: '{}' is neither a model nor a file; give {}", text, kModelHelp));
    }
    return model_from_table(read_table(text));
}

}  // namespace bench4xpu
