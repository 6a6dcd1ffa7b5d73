-- One connection to the daemon. It comes back by itself after the daemon restarts, but only `start` starts a daemon,
-- so that `awagc-client stop` stays stopped.
local uv = vim.uv or vim.loop

local RETRY_MS = 1000

local Connection = {}
Connection.__index = Connection

--- Only a running daemon listens here. Its usual socket may be systemd's, where connecting would start it.
local function spare_socket()
  local state = (vim.env.XDG_STATE_HOME or ""):match("^/.*") or uv.os_homedir() .. "/.local/state"
  return state .. "/awagc/awagc.sock"
end

--- handlers: opened(), closed() and event(params). All callbacks run on the main loop.
function Connection.new(client, handlers)
  return setmetatable({ client = client, handlers = handlers, pending = {}, last_id = 0 }, Connection)
end

function Connection:receive(line)
  local message = vim.json.decode(line, { luanil = { object = true } })
  local request = self.pending[message.id]
  if request then
    self.pending[message.id] = nil
    request.answered(message.error and message.error.message, message.result, request.candidates)
  elseif message.method == "candidates" then
    vim.list_extend(self.pending[message.params.id].candidates, message.params.items)
  elseif message.method == "event" then
    self.handlers.event(message.params)
  end
end

function Connection:lost()
  local pending = self.pending
  self.pipe, self.variables, self.pending = nil, nil, {}
  for _, request in pairs(pending) do
    request.answered("lost the daemon")
  end
  self.handlers.closed()
  self:retry()
end

function Connection:retry()
  if self.retrying then
    return
  end
  self.retrying = true
  vim.defer_fn(function()
    self.retrying = false
    self:open(spare_socket(), function() end)
  end, RETRY_MS)
end

function Connection:read(pipe)
  local rest = ""
  pipe:read_start(vim.schedule_wrap(function(_, chunk)
    if not chunk then
      pipe:close()
      return self:lost()
    end
    local lines = vim.split(rest .. chunk, "\n", { plain = true })
    rest = table.remove(lines)
    for _, line in ipairs(lines) do
      self:receive(line)
    end
  end))
end

--- Asks which variables the daemon wants, and calls done(problem).
function Connection:greet(done)
  self:call("start", vim.empty_dict(), function(problem, started)
    if started and not started.variables then
      problem = "the daemon is older than this plugin; run `awagc-client stop`"
    elseif started and not self.variables then
      self.variables = started.variables
      self.handlers.opened()
    end
    done(problem)
  end)
end

--- Calls done(problem).
function Connection:open(socket, done)
  local pipe = uv.new_pipe(false)
  pipe:connect(socket, vim.schedule_wrap(function(problem)
    if problem or self.pipe then
      pipe:close()
    else
      self.pipe = pipe
      self:read(pipe)
    end
    if self.pipe then
      return self:greet(done)
    end
    self:retry()
    done(problem)
  end))
end

--- Starts the daemon if need be, and calls done(problem).
function Connection:start(done)
  if self.variables then
    return done()
  end
  if vim.fn.executable(self.client) == 0 then
    return done(self.client .. " is not on the PATH")
  end
  local said = {}
  local function keep(_, lines, stream)
    said[stream] = lines[1]
  end
  vim.fn.jobstart({ self.client, "start" }, {
    stdout_buffered = true,
    stderr_buffered = true,
    on_stdout = keep,
    on_stderr = keep,
    on_exit = function(_, code)
      if code ~= 0 then
        return done(said.stderr)
      end
      self:open(said.stdout, done)
    end,
  })
end

--- For a request's `env`: only the variables that the daemon has asked for.
function Connection:environment()
  local needed = vim.empty_dict()
  for _, name in ipairs(self.variables or {}) do
    needed[name] = vim.env[name]
  end
  return needed
end

--- Calls answered(problem, result, candidates).
function Connection:call(method, params, answered)
  if not self.pipe then
    return answered("the daemon is not running")
  end
  self.last_id = self.last_id + 1
  self.pending[self.last_id] = { answered = answered, candidates = {} }
  self.pipe:write(vim.json.encode({ jsonrpc = "2.0", id = self.last_id, method = method, params = params }) .. "\n")
end

return Connection
