-- Run by test_editors.py in headless Neovim. $SCENE names the scene to play, and $RUN is an expired run's folder.
local awagc = require("awagc")
local uv = vim.uv or vim.loop

local said = {}
vim.notify = function(message) table.insert(said, message) end

local function buffer()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

local function expect(what, condition)
  if not vim.wait(60000, condition, 10) then
    error(("expected %s\nstatus line: %s\nbuffer: %s\nsaid: %s"):format(what, awagc.statusline(), buffer(),
      vim.inspect(said)))
  end
end

local function expect_line(pattern)
  expect(pattern, function() return awagc.statusline():match(pattern) ~= nil end)
end

local function expect_buffer(text)
  expect(text, function() return buffer():find(text, 1, true) ~= nil end)
end

--- Runs a command, and waits for its message.
local function command(line, message)
  said = {}
  vim.cmd(line)
  expect(message, function() return table.concat(said):find(message, 1, true) ~= nil end)
end

--- Answers the next question with the button that has this letter, after calling `meanwhile`.
local function answer(letter, meanwhile)
  local asked = {}
  vim.fn.confirm = function(question, buttons)
    asked.question, asked.buttons = question, buttons
    assert(not meanwhile or meanwhile())
    return select(2, buttons:sub(1, (buttons:find("&" .. letter))):gsub("&", ""))
  end
  return asked
end

local function client(...)
  return vim.fn.system({ "awagc-client", ... })
end

local function exists(path)
  return uv.fs_stat(path) ~= nil
end

local SOME_SPACE = "^awagc %d.*KiB$"
local scenes = {}

function scenes.sweep()
  vim.cmd("AwagcPlan")
  expect_buffer("run-expired")
  local asked = answer("N")
  vim.cmd("AwagcSweep")
  expect("a question", function() return asked.question ~= nil end)
  assert(asked.question:find("run%-expired.*Delete 1 item"), asked.question)

  -- A run that expires while the question is open was not shown, and stays.
  answer("Y", function() return vim.fn.writefile({ "[gc]", 'keep_runs_for = "1h"' }, "awa.toml") == 0 end)
  command("AwagcSweep", "deleted 1 of 1 item")
  assert(not exists(vim.env.RUN) and #vim.fn.glob(".awa/runs/entries/*/*", true, true) == 1)
  command("AwagcUndo", "nothing waits in the undo window")
end

function scenes.undo_and_pin()
  answer("U")
  command("AwagcSweep", ":AwagcUndo puts back 1 item")
  expect_line("^awagc 0 B$")
  assert(not exists(vim.env.RUN))
  command("AwagcUndo", "put back 1 item")
  assert(exists(vim.env.RUN))

  local id = vim.fn.fnamemodify(vim.env.RUN, ":t"):sub(1, 12)
  command("AwagcPin", "pinned run " .. id)
  command("AwagcUnpin " .. id, "unpinned run " .. id)
  expect_line(SOME_SPACE)

  vim.cmd("AwagcPlan")
  expect_buffer("run-expired")
  vim.fn.search(id)
  command("AwagcPin", "pinned run " .. id)
  expect_buffer("retain   pinned")
  expect_line("^awagc 0 B$")
  command("AwagcSweep", "nothing can be deleted")
  vim.fn.search(id)
  command("AwagcUnpin", "unpinned run " .. id)
  expect_buffer("run-expired")
  command("AwagcPin nonsense", "no item has the id or path nonsense")
end

function scenes.full_disk()
  vim.fn.writefile({ 'min_free = "1000TiB"' }, vim.env.XDG_CONFIG_HOME .. "/awagc/config.toml")
  local asked = answer("N")
  vim.cmd("AwagcSweep")
  expect("a question", function() return asked.question ~= nil end)
  assert(asked.question:find("cannot be held for undo") and asked.buttons == "&Yes\n&No", asked.question)
end

function scenes.blocks()
  vim.fn.writefile({}, ".awa/locks/un\nknown")
  client("plan")
  expect_line("^awagc blocked$")
  vim.cmd("AwagcPlan")
  expect_buffer("Blocked: lock-unknown")
  expect_buffer("un^@known")
  expect_buffer("If it stays while no awa command runs, remove it.")
  vim.fn.delete(".awa/locks/un\nknown")

  local config = vim.env.XDG_CONFIG_HOME .. "/awagc/config.toml"
  vim.fn.writefile({ 'interval = "1s"' }, config)
  vim.fn.writefile({ "[gc]", 'keep_runs_for = "20d"' }, "awa.toml")
  client("add")
  expect_line(SOME_SPACE)
  vim.fn.delete("awa.toml")
  expect_line("^awagc blocked$")
  vim.cmd("AwagcPlan")
  expect_buffer("The schedule is blocked: policy-tightened")
  expect_buffer("was 20d")
  expect_buffer("run `awagc-client add` again")
  client("add")
  expect_line(SOME_SPACE)

  -- A person's plan sees that this writer is dead; the schedule honours its lock for a day.
  assert(uv.fs_rename("dead.lock", ".awa/locks/dead.lock"))
  expect_line("^awagc blocked$")
  vim.cmd("AwagcPlan")
  expect_buffer("The schedule is blocked: lock-")
  expect_buffer("You can still sweep by hand.")

  vim.fn.writefile({ "nonsense = 1" }, config)
  vim.cmd("AwagcPlan")
  expect_buffer("The config is invalid")
end

function scenes.recorded_flags()
  client("add", "--older-than", "1h")
  local asked = answer("N")
  vim.cmd("AwagcSweep")
  expect("a question", function() return asked.question ~= nil end)
  assert(asked.question:find("Delete 2 items"), asked.question)
end

--- Counts the connections to a socket, and closes each.
local function listen(path)
  local listener = { pipe = uv.new_pipe(false), count = 0 }
  assert(listener.pipe:bind(path))
  listener.pipe:listen(8, function()
    local connection = uv.new_pipe(false)
    listener.pipe:accept(connection)
    connection:close()
    listener.count = listener.count + 1
  end)
  return listener
end

function scenes.reconnect()
  local before, socket = awagc.statusline(), vim.trim(client("start"))
  client("stop")
  expect_line("^$")
  -- The first stands in for systemd's socket, which any connection would make start a daemon.
  local activating, spare = listen(socket), listen(vim.env.XDG_STATE_HOME .. "/awagc/awagc.sock")
  expect("two retries", function() return spare.count >= 2 end)
  assert(activating.count == 0)
  activating.pipe:close()
  spare.pipe:close()
  assert(client("status"):find("not running"))

  client("start")
  expect_line("^" .. before .. "$")
  client("stop")
  expect_line("^$")
  vim.cmd("AwagcPlan")
  expect_buffer("run-expired")
end

function scenes.environment()
  vim.env.CODEX_HOME, vim.env.CLEVERAGENTS_TOKEN = "/nowhere", "secret"
  local sent, encode = {}, vim.json.encode
  vim.json.encode = function(request)
    sent[request.method] = request.params.env
    return encode(request)
  end
  vim.cmd("AwagcPlan")
  expect_buffer("run-expired")
  for _, env in ipairs({ sent.status, sent.plan }) do
    assert(env.CODEX_HOME == "/nowhere" and env.HOME and not env.CLEVERAGENTS_TOKEN and not env.SCENE, vim.inspect(env))
  end
  assert(sent.status and sent.plan)
end

function scenes.help()
  for _, topic in ipairs({ "awagc", unpack(vim.tbl_map(function(name) return ":" .. name end,
    vim.fn.getcompletion("Awagc", "command"))) }) do
    vim.cmd("help " .. topic)
    assert(vim.fn.getline("."):find("*" .. topic .. "*", 1, true), topic)
  end
end

local passed, problem = pcall(function()
  awagc.setup()
  expect_line(SOME_SPACE)
  scenes[vim.env.SCENE]()
  assert(not table.concat(said):find("%.lua:%d"), vim.inspect(said))
  assert(vim.v.errmsg == "", vim.v.errmsg)
end)
io.stderr:write(passed and "" or problem)
vim.cmd(passed and "qall!" or "cquit")
