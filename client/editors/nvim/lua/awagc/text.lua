-- What a person reads.
local M = {}

-- Enough to see what a reason holds. `awagc-client plan -v` lists them all.
local ITEMS_PER_REASON = 20

function M.size(bytes)
  for _, unit in ipairs({ "B", "KiB", "MiB", "GiB" }) do
    if bytes < 1024 then
      return string.format(unit == "B" and "%d %s" or "%.1f %s", bytes, unit)
    end
    bytes = bytes / 1024
  end
  return string.format("%.1f TiB", bytes)
end

function M.items(count)
  return count == 1 and "1 item" or count .. " items"
end

--- A name can hold a newline, or a terminal's control characters.
function M.plain(lines)
  return vim.tbl_map(function(line) return vim.fn.strtrans(line) end, lines)
end

function M.say(lines, level)
  vim.notify(table.concat(M.plain(lines), "\n"), level)
end

--- What a person knows an item by.
function M.name(item)
  local name = item.id and item.id:sub(1, item.kind == "session" and -1 or 12) or vim.fn.fnamemodify(item.path, ":~:.")
  return item.description and name .. "  " .. item.description or name
end

--- A block that only the schedule meets, such as policy-tightened, is in a target's status and in no plan.
local function block_of(blocked)
  local cause = blocked.stalled and "stalled" or blocked.reason or "failed"
  return {
    (blocked.schedule_only and "  The schedule is blocked: " or "  Blocked: ") .. cause,
    "    " .. blocked.message,
    "    " .. blocked.remedy,
    blocked.schedule_only and "    You can still sweep by hand." or nil,
  }
end

--- Returns the lines, and the candidate on each line that has one.
function M.plans(plans, config_error)
  local lines, items = { config_error and "The config is invalid: " .. config_error }, {}
  for _, plan in ipairs(plans) do
    table.insert(lines, plan.status.title .. " " .. vim.fn.fnamemodify(plan.status.root, ":~"))
    vim.list_extend(lines, plan.status.blocked and block_of(plan.status.blocked) or {})
    table.insert(lines, "  " .. (plan.error or ("%-8s %-28s %8s %11s"):format("ACTION", "REASON", "COUNT", "SPACE")))
    for _, row in ipairs(plan.reasons or {}) do
      table.insert(lines, ("  %-8s %-28s %8d %11s"):format(row.action, row.reason, row.count, M.size(row.disk_bytes)))
      local listed = 0
      for _, item in ipairs(plan.candidates) do
        if item.kind == row.kind and item.reason == row.reason and listed < ITEMS_PER_REASON then
          table.insert(lines, ("    %11s  %s"):format(M.size(item.disk_bytes), M.name(item)))
          items[#lines], listed = item, listed + 1
        end
      end
      if listed > 0 and listed < row.count then
        table.insert(lines, ("    %11s  and %d more"):format("", row.count - listed))
      end
    end
    for _, warning in ipairs(plan.warnings or {}) do
      table.insert(lines, "  " .. warning)
    end
  end
  return M.plain(lines), items
end

return M
