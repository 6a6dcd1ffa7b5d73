#include "daemon/targets/tree/find.hpp"

#include "base/text.hpp"
#include "daemon/gc/trash.hpp"

namespace awagc::tree {
namespace {

class Finder final : public os::Visitor {
public:
    Finder(Found& found, const std::function<Choice(const os::Place&)>& choose) : found_(found), choose_(choose) {}

    os::Step visit(const os::Place& place) override {
        const std::string& name = place.entry.name;
        if (gc::is_trash(name)) found_.trash.push_back(place.relative());
        if (gc::is_trash(name) || is_repository_or_store(name)) return os::Step::pass;
        const Choice choice = choose_(place);
        if (choice == Choice::take) found_.taken.push_back(place.relative());
        return choice == Choice::enter && place.entry.type == os::FileType::folder ? os::Step::enter : os::Step::pass;
    }

    void found_mount(const os::Place& place) override { found_.mounts.push_back(place.relative()); }

    void failed(const os::Place& place, const Failure& failure) override {
        found_.unreadable.emplace_back(place.relative(), failure.what());
    }

private:
    Found& found_;
    const std::function<Choice(const os::Place&)>& choose_;
};

} // namespace

bool is_repository_or_store(std::string_view name) {
    // Some file systems ignore letter case.
    return name.size() == 4 && name.front() == '.' && (lower(name) == ".git" || lower(name) == ".awa");
}

Found find(const os::Dir& base, const os::Halt& halt, const std::function<Choice(const os::Place&)>& choose) {
    Found found;
    Finder finder(found, choose);
    try {
        os::walk(base, finder, halt);
    } catch (const Failure& failure) {
        return {.unreadable = {{"", failure.what()}}}; // a rule that ranks its entries must see them all
    }
    return found;
}

} // namespace awagc::tree
