// Hugging Face configurations: their weights, their products, and what is refused.
#include "workloads/gemm/network.hpp"

#include <gmock/gmock.h>

#include "core/errors.hpp"

namespace bench4xpu {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string kLlama3 = R"("model_type": "llama", "hidden_size": 4096, "vocab_size": 128256,
    "intermediate_size": 14336, "num_hidden_layers": 32, "num_attention_heads": 32,
    "num_key_value_heads": 8)";
const std::string kMixtral = kLlama3 + R"(, "model_type": "mixtral", "vocab_size": 32000,
    "num_local_experts": 8, "num_experts_per_tok": 2, "sliding_window": null)";
const std::string kBert = R"("model_type": "bert", "hidden_size": 768, "vocab_size": 30522,
    "intermediate_size": 3072, "num_hidden_layers": 12, "num_attention_heads": 12)";

/// Of a key that comes twice, the last value counts.
Model step_of(const std::string& members, const Step& step = {}) {
    return model_of(parse_network('{' + members + '}', "config.json"), step);
}

std::vector<std::string> rows_of(const Model& model) {
    std::vector<std::string> rows;
    for (const Layer& layer : model.layers) {
        rows.push_back(std::to_string(layer.count) + ' ' + layer.name + ' ' + layer.text());
    }
    return rows;
}

void expect_weights(const std::string& members, std::uint64_t linear, std::uint64_t other) {
    const Model model = step_of(members);
    EXPECT_EQ(model.inference->linear_weights, linear) << members;
    EXPECT_EQ(model.inference->weights, linear + other) << members;
}

// The sums are those of the tensors in each model's model.safetensors.
TEST(Network, CountsTheWeightsOfRealCheckpoints) {
    // openai-community/gpt2
    expect_weights(R"("model_type": "gpt2", "n_embd": 768, "n_layer": 12, "n_head": 12,
              "vocab_size": 50257, "n_positions": 1024)",
                   84'934'656 + 50257 * 768, 1024 * 768);
    // HuggingFaceTB/SmolLM2-135M-Instruct
    expect_weights(R"("model_type": "llama", "hidden_size": 576, "intermediate_size": 1536,
              "num_hidden_layers": 30, "num_attention_heads": 9, "num_key_value_heads": 3,
              "vocab_size": 49152, "tie_word_embeddings": true)",
                   106'168'320 + 49152 * 576, 0);
    // google-bert/bert-base-uncased
    expect_weights(kBert + R"(, "architectures": ["BertForPreTraining"])",
                   84'934'656 + (768 + 768 + 2 + 30522) * 768, (512 + 2) * 768);
    // google/vit-base-patch16-224
    expect_weights(kBert + R"(, "model_type": "vit", "image_size": 224, "patch_size": 16,
              "num_labels": 1000, "architectures": ["ViTForImageClassification"])",
                   84'934'656 + 1000 * 768, (3 * 16 * 16 + 197) * 768);
}

// The sums are those of the matrices that Transformers 5.27 makes from these members.
TEST(Network, CountsTheWeightsOfQwenAndMixtral) {
    expect_weights(kMixtral, 46'571'454'464, 32000 * 4096);
    expect_weights(R"("model_type": "qwen2", "hidden_size": 3584, "intermediate_size": 18944,
        "num_hidden_layers": 28, "num_attention_heads": 28, "num_key_value_heads": 4,
        "vocab_size": 152064)",
                   7'070'285'824, 152064 * 3584);
    expect_weights(R"("model_type": "qwen3", "hidden_size": 1024, "intermediate_size": 3072,
        "num_hidden_layers": 28, "num_attention_heads": 16, "num_key_value_heads": 8,
        "head_dim": 128, "vocab_size": 151936, "tie_word_embeddings": true)",
                   595'984'384, 0);
    expect_weights(R"("model_type": "qwen2_moe", "hidden_size": 2048, "vocab_size": 151936,
        "num_hidden_layers": 24, "num_attention_heads": 16, "num_key_value_heads": 16,
        "num_experts": 60, "num_experts_per_tok": 4, "moe_intermediate_size": 1408,
        "shared_expert_intermediate_size": 5632)",
                   14'004'371'456, 151936 * 2048);
    expect_weights(R"("model_type": "qwen3_moe", "hidden_size": 2048, "vocab_size": 151936,
        "num_hidden_layers": 48, "num_attention_heads": 32, "num_key_value_heads": 4,
        "head_dim": 128, "num_experts": 128, "num_experts_per_tok": 8,
        "moe_intermediate_size": 768)",
                   30'220'746'752, 151936 * 2048);
}

TEST(Network, DecodeTakesOneTokenOfEachSequenceAndItsWholeCache) {
    const Model model = step_of(kLlama3, {Phase::Decode, 4, 1000});
    EXPECT_THAT(rows_of(model),
                ElementsAre("32 qkv_proj 4x4096x6144", "32 attention_scores 4x128x1000x32",
                            "32 attention_values 4x1000x128x32", "32 o_proj 4x4096x4096",
                            "32 gate_up_proj 4x4096x28672", "32 down_proj 4x14336x4096",
                            "1 lm_head 4x4096x128256"));
    EXPECT_EQ(model.inference->tokens, 4);
    EXPECT_EQ(model.inference->kv_cache, 2 * 32 * 8 * 128 * 4 * 1000);
}

TEST(Network, LongPrefillMeasuresSomeHeadsAndCountsAll) {
    const Model model = step_of(kLlama3, {Phase::Prefill, 3, 4096});
    EXPECT_EQ(rows_of(model)[1], "192 attention_scores 16384x128x4096x4");
    EXPECT_EQ(rows_of(model).back(), "1 lm_head 3x4096x128256");
    EXPECT_EQ(model.inference->tokens, 3 * 4096);
}

TEST(Network, ExpertsAreAllHeldButOnlySomeRun) {
    const Model one = step_of(kMixtral, {Phase::Decode});
    EXPECT_THAT(rows_of(one), testing::Contains("32 experts_down_proj 1x14336x4096x2"));
    EXPECT_NEAR(one.inference->weights, 46.7e9, 0.01e9);
    EXPECT_THAT(rows_of(step_of(kMixtral, {Phase::Decode, 64})),
                testing::Contains("32 experts_down_proj 16x14336x4096x8"));
    // 16 tokens that each choose 8 of 128 leave 128 x (15/16)^16 = 46 experts idle.
    const std::string many = kMixtral + R"(, "num_local_experts": 128, "num_experts_per_tok": 8)";
    EXPECT_THAT(rows_of(step_of(many, {Phase::Decode, 16})),
                testing::Contains("32 experts_down_proj 2x14336x4096x82"));
}

TEST(Network, TakesAHeadDimAWindowAndATextConfig) {
    EXPECT_EQ(rows_of(step_of(kLlama3 + R"(, "head_dim": 64)"))[0], "32 qkv_proj 1x4096x3072");
    const Model windowed =
        step_of(R"("model_type": "llava", "text_config": {"model_type": "mistral"})",
                {Phase::Decode, 1, 9000});
    EXPECT_EQ(rows_of(windowed)[1], "32 attention_scores 4x128x4096x8");
    EXPECT_NEAR(windowed.inference->weights, 7.24e9, 0.01e9);
    const Model headless = step_of(R"("architectures": ["LlavaForConditionalGeneration"],
        "text_config": {"model_type": "mistral", "architectures": ["MistralModel"]})");
    EXPECT_EQ(headless.inference->weights, windowed.inference->weights);
}

TEST(Network, AnAbsentKeyIsNotAlwaysANull) {
    const auto scores = [](const std::string& more) {
        return rows_of(step_of(R"("model_type": "mistral", "hidden_size": 4096, "vocab_size": 9,
            "intermediate_size": 9, "num_hidden_layers": 2, "num_attention_heads": 32)" +
                                   more,
                               {Phase::Decode, 1, 9000}))[1];
    };
    EXPECT_EQ(scores(""), "2 attention_scores 4x128x4096x8");
    EXPECT_EQ(scores(R"(, "sliding_window": null, "num_key_value_heads": null)"),
              "2 attention_scores 1x128x9000x32");
}

TEST(Network, ItsDigestFollowsTheFileAndNotTheStep) {
    const std::string digest = step_of(kLlama3).inference->digest;
    EXPECT_EQ(step_of(kLlama3, {Phase::Decode, 4, 100}).inference->digest, digest);
    EXPECT_NE(step_of(kLlama3 + R"(, "num_hidden_layers": 31)").inference->digest, digest);
}

TEST(Network, AShapeThatComesTwiceIsMeasuredOnce) {
    EXPECT_THAT(rows_of(step_of(kBert + R"(, "architectures": ["BertForMaskedLM"])",
                                {Phase::Prefill, 1, 64})),
                testing::IsSupersetOf({"24 attention_scores+attention_values 64x64x64x12",
                                       "13 o_proj+transform 64x768x768"}));
}

TEST(Network, RefusalsNameTheirCause) {
    const auto expect = [](const std::string& members, const char* cause, const Step& step = {}) {
        EXPECT_THAT([&] { step_of(members, step); }, ThrowsMessage<InputError>(HasSubstr(cause)));
    };
    expect(kLlama3 + R"(, "model_type": "gemma2")", "got \"gemma2\"");
    expect(R"("text_config": {"model_type": "phi3"})", "text_config: model_type");
    expect(R"("model_type": "llama")", "num_hidden_layers: expected a whole number");
    expect(kBert + R"(, "model_type": "qwen2")", "num_key_value_heads: expected");
    expect(kLlama3 + R"(, "hidden_size": -1)", "got -1");
    expect(kLlama3 + R"(, "num_key_value_heads": 5)", "a divisor of num_attention_heads");
    expect(kLlama3 + R"(, "architectures": ["LlamaForDancing"])", "LlamaForDancing");
    expect(kMixtral + R"(, "num_experts_per_tok": 9)", "at most num_local_experts");
    expect(kLlama3 + ",\n]", "line 4");
    expect(R"("a": )" + std::string(1'000'000, '['), "opening brackets, got 1000001");
    expect(kLlama3 + R"(, "layer_types": ["full_attention", "sliding_attention"])", "layer_types");
    expect(kBert, "--context: expected at most 512", {Phase::Prefill, 1, 513});
    expect(kBert, "--phase prefill", {Phase::Decode});
    expect(kLlama3, "--batch", {Phase::Prefill, 1U << 20U, 1U << 20U});
}

}  // namespace
}  // namespace bench4xpu
