#include "daemon/service/methods/item_search.hpp"

#include "base/paths.hpp"

#include <fmt/ranges.h>

namespace awagc::service {

ItemName::ItemName(const proto::ItemParams& params) : text_(params.item.value_or("")) {
    if (text_.empty()) throw Failure(Exit::usage, "item must be an id, the start of one, or a path");
    const proto::Selection& selection = params.selection;
    const std::string path =
        normal(absolute_from(selection.cwd.value_or(selection.root.empty() ? "/" : selection.root.front()), text_));
    exists_ = os::peek(path, os::Links::keep).has_value();
    try {
        path_ = join(os::real_path(parent_of(path)), name_of(path)); // a symlink may be a candidate itself
    } catch (const Failure&) {
        path_ = path;
    }
}

ItemName::Fit ItemName::fit(Kind kind, std::string_view id, std::string_view path) const {
    const std::string_view bare = id.substr(is_bulk(kind) ? id.find(':') + 1 : 0); // as in "blake3:"
    if (id == text_ || bare == text_) return Fit::exact;

    if (has_own_path(kind) && !path.empty() && (is_path() ? is_within(path_, path) : path_ == path)) return Fit::exact;
    return id.starts_with(text_) || bare.starts_with(text_) ? Fit::prefix : Fit::none;
}

bool BestFit::offer(Kind kind, std::string_view id, std::string_view path) {
    constexpr std::size_t example_limit = 5;
    const ItemName::Fit fit = name_.fit(kind, id, path);
    if (fit == ItemName::Fit::none || fit < best_) return false;
    if (std::exchange(best_, fit) < fit) examples_.clear();
    std::string example = fmt::format("{} {}", token(kind), id.empty() ? path : id);
    if (examples_.size() < example_limit && !std::ranges::contains(examples_, example))
        examples_.push_back(std::move(example));
    return true;
}

bool BestFit::is_found() const {
    if (examples_.size() <= 1) return !examples_.empty();
    throw Failure(Exit::usage, fmt::format("{} fits more than one item; give more of it. Among them: {}", name_.text(),
                                           fmt::join(examples_, ", ")));
}

bool find_candidate(const proto::ItemParams& params, const Request& request, const Selector& selector,
                    const FoundCandidate& found, std::string& caveats) {
    const ItemName name(params);
    proto::Selection selection = selector.finder.checked(params.selection);
    selection.flags.all = true;
    // A path says where to look, so it needs no flag.
    Selected selected = selection.is_explicit() || !name.is_path() ? selector.select(selection, request)
                                                                   : selector.exactly({}, request);
    if (selected.specs.empty()) selected.specs = selector.finder.around(selection, *selected.config, name.path());

    BestFit best(name);
    bool is_settled = false;
    const auto search = [&](const OpenTarget& open) {
        const Inspection seen(open);
        const gc::Plan& plan = *seen.outcome.plan;
        std::optional<gc::Index> match;
        gc::Label label;
        for (gc::Index index = 0; index < plan.candidates().size(); ++index) {
            plan.label(index, label);
            if (best.offer(plan[index].kind, label.id, label.path)) match = index;
        }
        for (const std::string& warning : plan.warnings) caveats += "; " + warning;
        if (match) found(open, seen, *match);
        is_settled = best.is_exact();
    };
    for (auto spec = selected.specs.begin(); spec != selected.specs.end() && !is_settled; ++spec) {
        try {
            selector.opener.with_target(*spec, *selected.config, *selector.opener.round_of({*spec}), request.halt,
                                        search);
        } catch (const Failure& failure) {
            if (selected.specs.size() == 1) throw;
            caveats += fmt::format("; {}: {}", spec->id.title(), failure.what());
        }
    }
    return best.is_found();
}

std::string no_such_item(const proto::ItemParams& params, const std::string& caveats) {
    return fmt::format("no item has the id or path {}{}; `awagc-client plan -v` lists the items",
                       params.item.value_or(""), caveats);
}

} // namespace awagc::service
