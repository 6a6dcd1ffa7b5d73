-- A status-line string, and plans and sweeps of the project that holds the working directory.
local Connection = require("awagc.connection")

local M = {}

local connection
-- The project's targets as `status` gives them.
local targets = {}

local function size(bytes)
  for _, unit in ipairs({ "B", "KiB", "MiB", "GiB" }) do
    if bytes < 1024 then
      return string.format(unit == "B" and "%d %s" or "%.1f %s", bytes, unit)
    end
    bytes = bytes / 1024
  end
  return string.format("%.1f TiB", bytes)
end

local function environment()
  local needed = vim.empty_dict()
  for name, value in pairs(vim.fn.environ()) do
    local is_setting = name:match("^CLEVERAGENTS_") and not name:match("KEY")
    if is_setting or vim.tbl_contains({ "HOME", "TMPDIR", "TEMP", "TMP", "TZ" }, name) then
      needed[name] = value
    end
  end
  return needed
end

local function complain(problem)
  vim.notify("awagc: " .. vim.fn.strtrans(problem), vim.log.levels.ERROR)
end

local function show(new_targets)
  targets = new_targets
  vim.cmd("redrawstatus!")
end

local function refresh(method)
  connection:call(method, { path = vim.fn.getcwd(), env = environment() }, function(_, status)
    show(status and status.targets or {})
  end)
end

local function on_event(event)
  for position, target in ipairs(targets) do
    if type(event.target) == "table" and event.target.type == target.type and event.target.root == target.root then
      targets[position] = event.target
      show(targets)
    end
  end
end

--- options.client is the path of awagc-client, if that is not on the PATH.
function M.setup(options)
  if connection then
    return
  end
  connection = Connection.new((options or {}).client or "awagc-client", {
    opened = function() refresh("subscribe") end,
    closed = function() show({}) end,
    event = on_event,
  })
  connection:start(function(problem) return problem and complain(problem) end)
  vim.api.nvim_create_autocmd({ "DirChanged", "FocusGained" }, {
    callback = function() return connection.pipe and refresh("status") end,
  })
end

--- "awagc 1.2 GiB", "awagc blocked", or "" outside a project and while no daemon runs.
function M.statusline()
  local bytes = 0
  for _, target in ipairs(targets) do
    if type(target.blocked) == "table" then
      return "awagc blocked"
    end
    bytes = bytes + target.reclaimable_disk_bytes
  end
  return #targets > 0 and "awagc " .. size(bytes) or ""
end

local function describe(result)
  local lines = {}
  for _, target in ipairs(result.targets) do
    table.insert(lines, target.type .. " " .. target.root .. (target.error and ": " .. target.error or ""))
    for _, row in ipairs(target.reasons or {}) do
      table.insert(lines, ("  %-8s %-28s %8d %11s"):format(row.action, row.reason, row.count, size(row.disk_bytes)))
    end
    vim.list_extend(lines, target.warnings or {})
  end
  return vim.tbl_map(function(line) return vim.fn.strtrans(line) end, lines)
end

--- Adds up one figure of the summaries of the targets that are not blocked.
local function total(result, figure)
  local sum = 0
  for _, target in ipairs(result.targets) do
    sum = sum + (target.summary and target.summary.blocked == 0 and target.summary[figure] or 0)
  end
  return sum
end

local function request(method, params, answered)
  M.setup()
  params.list = "none"
  connection:call(method, params, function(problem, result)
    return problem and complain(problem) or result and answered(result)
  end)
end

local function plan(answered)
  request("plan", { cwd = vim.fn.getcwd(), env = environment() }, answered)
end

function M.plan()
  plan(function(result)
    vim.cmd("botright new")
    vim.api.nvim_buf_set_lines(0, 0, -1, false, describe(result))
    vim.cmd("setlocal buftype=nofile bufhidden=wipe noswapfile nomodifiable nomodeline")
  end)
end

function M.sweep()
  plan(function(result)
    local count, table_text = total(result, "planned_delete"), table.concat(describe(result), "\n")
    if count == 0 then
      return vim.notify(table_text .. "\nawagc: nothing can be deleted")
    end
    local question = string.format("\nDelete %d items and free %s?", count, size(total(result, "disk_bytes_planned")))
    if vim.fn.confirm(table_text .. question, "&Yes\n&No", 2) ~= 1 then
      return
    end
    request("sweep", { plan_id = result.plan_id }, function(swept)
      vim.notify(string.format("awagc: deleted %d of %d items, freed %s", total(swept, "deleted"), count,
        size(total(swept, "disk_bytes_deleted"))))
    end)
  end)
end

return M
