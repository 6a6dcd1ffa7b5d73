-- A status-line string, and commands for the project that holds the working directory. See doc/awagc.txt.
local daemon = require("awagc.daemon")
local plan = require("awagc.plan")
local sweep = require("awagc.sweep")
local text = require("awagc.text")

local M = {}

--- options.client is the path of awagc-client, if that is not on the PATH.
function M.setup(options)
  daemon.run(function() end, (options or {}).client)
end

--- "awagc 1.2 GiB", "awagc blocked", or "" outside a project and while no daemon runs.
function M.statusline()
  local bytes = 0
  for _, target in ipairs(daemon.status.targets) do
    if target.blocked or daemon.status.config_error then
      return "awagc blocked"
    end
    bytes = bytes + target.reclaimable_disk_bytes
  end
  return #daemon.status.targets > 0 and "awagc " .. text.size(bytes) or ""
end

function M.plan()
  daemon.run(function() plan.show(true) end)
end

--- Runs a job that may change the project. The daemon sends no event for a pin, so a new plan follows.
local function change(job)
  daemon.run(function()
    job()
    if #daemon.status.targets > 0 then
      plan.show(false)
    end
  end)
end

local function call_with(method, item)
  return daemon.call(method, daemon.selection({ cwd = vim.fn.getcwd(), item = item }))
end

function M.sweep()
  change(sweep)
end

--- Puts back one item or sweep, or else the last undoable sweep.
function M.undo(item)
  change(function()
    local undone = call_with("undo", item)
    local lines = { ("awagc: put back %s; what comes back is pinned"):format(text.items(undone.count)) }
    vim.list_extend(lines, vim.tbl_map(function(refusal) return refusal.error end, undone.refused))
    text.say(vim.list_extend(lines, undone.warnings), undone.exit_code ~= 0 and vim.log.levels.WARN or nil)
  end)
end

local function say_pins(lead, result)
  local lines = vim.tbl_map(function(pin)
    return ("awagc: %s %s %s"):format(lead, pin.item.kind, text.name(pin.item))
  end, result.pins)
  text.say(#lines > 0 and lines or { "awagc: nothing is pinned" })
end

--- Pins an item, or else the one under the cursor in a plan. With neither, it lists the pins.
function M.pin(item)
  item = item or plan.item_at_cursor()
  change(function() say_pins("pinned", call_with("pin", item)) end)
end

function M.unpin(item)
  item = item or plan.item_at_cursor()
  change(function() say_pins("unpinned", call_with("unpin", item)) end)
end

return M
