#pragma once

#include "daemon/service/methods/selector.hpp"

namespace awagc::service {

/// What a person typed to name an item: an id, the start of one, or a path.
class ItemName {
public:
    enum class Fit : std::uint8_t { none, prefix, exact };

    /// Throws a usage `Failure` if the parameters name none.
    explicit ItemName(const proto::ItemParams& params);

    [[nodiscard]] Fit fit(Kind kind, std::string_view id, std::string_view path) const;
    [[nodiscard]] const std::string& text() const { return text_; }
    /// Its reading as a path, without symlinks above it.
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool exists() const { return exists_; }
    /// Whether it is meant as a path: it has a slash, or something is there.
    [[nodiscard]] bool is_path() const { return exists_ || text_.contains('/'); }

private:
    std::string text_;
    std::string path_;
    bool exists_ = false;
};

/// Keeps what fits a name best, over any number of offers.
class BestFit {
public:
    explicit BestFit(const ItemName& name) : name_(name) {}

    /// Whether this one is as good as any before it, in which case the caller takes it in their place.
    bool offer(Kind kind, std::string_view id, std::string_view path);
    [[nodiscard]] bool is_exact() const { return best_ == ItemName::Fit::exact; }
    /// Whether one fits. Throws a usage `Failure` if several do.
    [[nodiscard]] bool is_found() const;

private:
    const ItemName& name_;
    ItemName::Fit best_ = ItemName::Fit::none;
    std::vector<std::string> examples_;
};

/// Looks for the candidate that `params` name, and calls `found` on each target that has the best one so far.
/// Returns false if there is none, with the plans' warnings in `caveats`.
using FoundCandidate = std::function<void(const OpenTarget&, const Inspection&, gc::Index)>;
bool find_candidate(const proto::ItemParams& params, const Request& request, const Selector& selector,
                    const FoundCandidate& found, std::string& caveats);

/// What to say when `find_candidate` has found none.
std::string no_such_item(const proto::ItemParams& params, const std::string& caveats);

} // namespace awagc::service
