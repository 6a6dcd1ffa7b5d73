#include "daemon/targets/awa/manifest_line.hpp"

#include "daemon/targets/awa/fields.hpp"

namespace awagc::awa {
namespace {

static_assert(line_padding >= simdjson::SIMDJSON_PADDING);

/// Positions in the lists below, which differ in the keys called first and second.
enum Key : std::uint8_t {
    path,
    kind,
    first,
    second,
    size,
    mode,
    mtime_ns,
    ctime_ns,
    dev,
    ino,
    nlink,
    omitted,
    symlink_target,
    traversal,
};

constexpr auto line_keys(std::string_view first_key, std::string_view second_key) {
    return std::to_array<std::string_view>({"path", "kind", first_key, second_key, "size", "mode", "mtime_ns",
                                            "ctime_ns", "dev", "ino", "nlink", "omitted_stat_fields", "symlink_target",
                                            "traversal"});
}

constexpr auto entry_keys = line_keys("content_hash", "content_storage");
constexpr auto skipped_keys = line_keys("reason", "os_error");
constexpr auto wrapper_keys = std::to_array<std::string_view>({"entry", "skipped"});
constexpr auto traversal_keys = std::to_array<std::string_view>({"source_path", "depth"});

using Line = Fields<entry_keys.size()>;

std::string_view relative_path(const Field& field) {
    const std::string_view text = field.text();
    if (text.empty() || text.starts_with('/') || text == "." || text == ".." || text.starts_with("../")) {
        field.reject("inside the project");
    }
    return text;
}

void check_stat(const Line& line) {
    for (const Key key : {size, mode, dev, ino, nlink}) std::ignore = line.at(key).count_or_zero();
    for (const Key key : {mtime_ns, ctime_ns}) {
        if (line.at(key)) std::ignore = line.at(key).integer();
    }
    if (line.at(traversal)) std::ignore = Fields(line.at(traversal).element(), traversal_keys);
}

/// Of the four optional stat fields, how many are there or are declared as omitted.
std::size_t accounted_stat_fields(const Line& line) {
    std::size_t count = line.at(omitted) ? line.at(omitted).array().size() : 0;
    for (const Key key : {ctime_ns, dev, ino, nlink}) count += line.at(key) ? 1 : 0;
    return count;
}

ManifestLine read_entry(const Line& line) {
    check_stat(line);
    const std::string_view what = line.at(kind).text();
    const std::string_view storage = line.at(second).text();
    const bool has_target = !line.at(symlink_target).text_or_empty().empty();
    if (accounted_stat_fields(line) != (what == "dir" ? 0 : 4))
        throw InvalidRecord("its stat fields do not fit its kind");
    ManifestLine result{.path = relative_path(line.at(path))};
    if (what == "file" && !has_target && (storage == "blob" || storage == "hash-only")) {
        result.storage = storage == "blob" ? Storage::blob : Storage::hash_only;
        result.digest = line.at(first).digest();
        return result;
    }
    const bool is_folder = what == "dir" && storage == "none" && !has_target;
    const bool is_link = what == "symlink" && storage == "inline-symlink-target" && has_target;
    if ((!is_folder && !is_link) || !line.at(first).text_or_empty().empty()) {
        throw InvalidRecord("its kind, content_storage, content_hash and symlink_target do not go together");
    }
    return result;
}

ManifestLine read_skipped(const Line& line) {
    check_stat(line);
    const std::string_view what = line.at(kind).text();
    if (what != "file" && what != "symlink" && what != "special") line.at(kind).reject("known");
    if (line.at(first).text().empty()) line.at(first).reject("given");
    return {.path = relative_path(line.at(path))};
}

} // namespace

ManifestLine parse_manifest_line(std::string_view line) {
    const Fields wrapper(parse_padded(line), wrapper_keys);
    const Field entry = wrapper.at(0);
    const Field skipped = wrapper.at(1);
    if (entry && !skipped) return read_entry({entry.element(), entry_keys});
    if (skipped && !entry) return read_skipped({skipped.element(), skipped_keys});
    throw InvalidRecord("it must hold either an entry or a skipped path");
}

} // namespace awagc::awa
