#include "daemon/service/methods/streamer.hpp"

#include "base/codec.hpp"
#include "daemon/service/wire.hpp"
#include "proto/batch.hpp"
#include "proto/rpc.hpp"

namespace awagc::service {
namespace {

using proto::Level;

/// Fits a socket's buffer, and any client's line reader.
constexpr std::size_t batch_size = 60'000;
constexpr std::chrono::milliseconds progress_period{100};

Level level_of(Reason reason) {
    switch (about(reason).group) {
    case Group::busy:
    case Group::damaged: return Level::blocked;
    case Group::held: return Level::held;
    case Group::disposable: return Level::stale;
    case Group::wanted:
    case Group::left_out: break;
    }
    return Level::all;
}

Json with_id(const Json& id, const Json& params) {
    Json all{{"id", id}};
    all.update(params);
    return all;
}

} // namespace

void Streamer::send(std::string_view method, const std::shared_ptr<const gc::Plan>& plan,
                    const std::vector<gc::Index>& candidates, std::int64_t& sent) const {
    std::vector<gc::Index> listed;
    for (const gc::Index index : candidates) {
        if (sent == listing_.limit) break;
        const gc::Candidate& candidate = (*plan)[index];
        if ((!listing_.bulk && is_bulk(candidate.kind)) || level_of(candidate.reason) > listing_.list) continue;
        listed.push_back(index);
        ++sent;
    }
    if (listed.empty()) return;
    request_.send(
        [plan, listed = std::move(listed), next = std::size_t{0},
         opening = proto::batch_opening(method, with_id(request_.id, encode(about_)))](std::string& out) mutable {
            gc::Label scratch;
            proto::Candidate candidate;
            const std::size_t full = out.size() + batch_size;
            for (out += opening; next < listed.size() && out.size() < full; out += ',') {
                to_wire(*plan, listed[next++], scratch, candidate);
                proto::append_candidate(out, candidate);
            }
            out.replace(out.size() - 1, 1, proto::batch_closing);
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
    const proto::Progress progress{about_, std::string(phase), done, total};
    request_.send([line = rpc::notification("progress", with_id(request_.id, encode(progress)))](std::string& out) {
        out += line;
        return false;
    });
}

proto::Bounds Streamer::bounds(const gc::Plan& plan) const {
    if (candidates_sent_ == std::ssize(plan.candidates())) return {true, candidates_sent_};
    if (candidates_sent_ != listing_.limit) return {false, candidates_sent_};
    return {false, candidates_sent_, candidates_sent_, "bounded-output"};
}

} // namespace awagc::service
