#include "daemon/service/streamer.hpp"

#include "daemon/service/report.hpp"
#include "proto/json.hpp"
#include "proto/rpc.hpp"

namespace awagc::service {
namespace {

using Level = Listing::Level;

/// Fits a socket's buffer, and any client's line reader.
constexpr std::size_t batch_size = 60'000;
constexpr std::chrono::milliseconds progress_period{100};

Level level_of(Reason reason) {
    switch (about(reason).verdict) {
    case Verdict::busy:
    case Verdict::damaged: return Level::blocked;
    case Verdict::held: return Level::held;
    case Verdict::disposable: return Level::stale;
    case Verdict::wanted:
    case Verdict::left_out: break;
    }
    return Level::all;
}

} // namespace

Listing::Listing(Params& params) : limit(params.count("limit")), deletions(params.boolean("deletions").value_or(true)) {
    constexpr auto names = std::to_array<std::string_view>({"none", "blocked", "held", "stale", "all"});
    const std::string name = params.text("list");
    if (name.empty()) return;
    const auto* found = std::ranges::find(names, name);
    if (found == names.end()) Params::reject("list", R"("all", "stale", "held", "blocked" or "none")");
    level = static_cast<Level>(found - names.begin());
}

Json Streamer::envelope() const {
    Json params{{"id", call_.id}, {"target", position_}};
    params.update(address_.json());
    return params;
}

void Streamer::send(std::string_view method, const std::shared_ptr<const gc::Plan>& plan,
                    const std::vector<gc::Index>& candidates, std::int64_t& sent) const {
    std::vector<gc::Index> listed;
    for (const gc::Index index : candidates) {
        if (sent == listing_.limit) break;
        if (level_of((*plan)[index].reason) > listing_.level) continue;
        listed.push_back(index);
        ++sent;
    }
    if (listed.empty()) return;
    call_.send([plan, listed = std::move(listed), opening = rpc::batch_opening(method, envelope()),
                next = std::size_t{0}](std::string& out) mutable {
        gc::Label scratch;
        const std::size_t full = out.size() + batch_size;
        append_candidate(out += opening, *plan, listed[next++], scratch);
        while (next < listed.size() && out.size() < full) append_candidate(out += ',', *plan, listed[next++], scratch);
        out += rpc::batch_closing;
        return next < listed.size();
    });
}

void Streamer::settled(const std::shared_ptr<const gc::Plan>& plan, const std::vector<gc::Index>& candidates) {
    send("candidates", plan, candidates, candidates_sent_);
}

void Streamer::deleted(const std::shared_ptr<const gc::Plan>& plan, const std::vector<gc::Index>& candidates) {
    if (listing_.deletions) send("deleted", plan, candidates, deletions_sent_);
}

void Streamer::progressed(std::string_view phase, std::size_t done, std::size_t total) {
    const auto now = Stopwatch::now();
    auto last = last_progress_.load();
    if (now - last < progress_period || !last_progress_.compare_exchange_strong(last, now)) return;
    Json params = envelope();
    params.update({{"phase", phase}, {"done", done}, {"total", total}});
    call_.send([line = rpc::notification("progress", params)](std::string& out) {
        out += line;
        return false;
    });
}

Json Streamer::bounds(const gc::Plan& plan) const {
    const bool complete = candidates_sent_ == std::ssize(plan.candidates());
    Json bounds{{"complete", complete}, {"shown", candidates_sent_}};
    if (!complete && candidates_sent_ == listing_.limit)
        bounds.update({{"limit", candidates_sent_}, {"reason", "bounded-output"}});
    return bounds;
}

} // namespace awagc::service
