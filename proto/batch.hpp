#pragma once

#include "base/json_fwd.hpp"
#include "proto/candidate.hpp"

#include <functional>

/// Lists of candidates, which can be millions long, as JSON text. This is the one place that writes or takes apart
/// JSON without the library, which takes several times as long as making the plan.
namespace awagc::proto {

/// Appends what `dump_json(encode(candidate))` gives.
void append_candidate(std::string& out, const Candidate& candidate);

/// A batch is a notification whose last parameter, `items`, is a list of candidates with commas between them.
std::string batch_opening(std::string_view method, const Json& params);
constexpr std::string_view batch_closing = "]}}\n";

struct Batch {
    std::string envelope;   ///< The notification without its items.
    std::string_view items; ///< Objects with commas between them.
};
std::optional<Batch> as_batch(std::string_view line);

/// Reads what `append_candidate` wrote. The candidate lasts until the next call of `visit`.
void each_candidate(std::string_view items, const std::function<void(const Candidate&)>& visit);

using Write = std::function<void(std::string_view)>;
/// Writes one line for each item: the members of `head`, and then its own.
void write_lines(const Json& head, std::string_view items, const Write& write);
/// Writes a document. Each list under the key `candidates` must be empty, and gets the next of `lists` as its items.
void write_with_candidates(const Json& document, std::span<const std::string> lists, const Write& write);

} // namespace awagc::proto
