-- The translator's desk: a translation beside its canonical file, in a tab of their own.
-- The server says what to draw and to offer.
local painter = require('uds.painter')
local server = require('uds.server')
local M = {}

local OTHER = { canonical = 'variant', variant = 'canonical' }
local SETTLE_MS = 200
local NARROW_COLUMNS = 100 -- With fewer, the files go one above the other.
local KEYS = { [']c'] = 1, ['[c'] = -1 }

-- The open desk: its `windows` and `buffers` by side, the server's last `answer` and the `ticks` of its texts.
local desk

local function ticks()
  return vim.tbl_map(vim.api.nvim_buf_get_changedtick, desk.buffers)
end

local function side_of(window)
  for side, own in pairs(desk and desk.windows or {}) do
    if own == window then
      return side
    end
  end
end

--- Say whether both windows still show their files.
local function is_whole()
  return vim.iter(pairs(desk.windows)):all(function(side, window)
    return vim.api.nvim_win_is_valid(window) and vim.api.nvim_win_get_buf(window) == desk.buffers[side]
  end)
end

local function title(side, text)
  vim.wo[desk.windows[side]][0].winbar = ' ' .. text:gsub('%%', '%%%%') .. '%<'
end

--- Put the other window's cursor on the line that faces this one's, at the same height.
local function follow(window)
  local side = side_of(window)
  if not (side and desk.answer and is_whole() and vim.deep_equal(desk.ticks, ticks())) then
    return
  end
  local line = desk.answer[side].facing[vim.api.nvim_win_get_cursor(window)[1]] + 1
  local height = vim.api.nvim_win_call(window, vim.fn.winline)
  vim.api.nvim_win_call(desk.windows[OTHER[side]], function()
    line = math.min(line, vim.fn.line('$'))
    local top = line
    local function rows(from)
      local range = { start_row = from - 1, start_vcol = 0, end_row = line - 1, end_vcol = 1 }
      return vim.api.nvim_win_text_height(0, range).all
    end
    while top > 1 and rows(top - 1) <= height do
      top = top - 1
    end
    vim.fn.winrestview({ lnum = line, col = 0, topline = top, topfill = math.max(0, height - rows(top)) })
    desk.tops[OTHER[side]] = vim.fn.line('w0')
  end)
end

local function show(answer, client)
  desk.answer, desk.ticks = answer, ticks()
  for side, buffer in pairs(desk.buffers) do
    painter.paint(buffer, answer[side], client.offset_encoding)
  end
  local keys, step = #answer.variant.bands > 0 and ' · ]c [c' or '', answer.steps[1]
  title('variant', answer.summary .. keys .. (step and ' · :UdsDesk ' .. step.step or ''))
  title('canonical', 'Canonical · ' .. answer.restsOn)
  follow(vim.api.nvim_get_current_win())
end

--- Ask again, and then go on with `after`.
local function refresh(after)
  if not (desk and is_whole()) then
    return
  end
  local asker, asked = desk, ticks()
  local function if_fresh(run)
    return function(...)
      if desk == asker and is_whole() and vim.deep_equal(asked, ticks()) then
        run(...)
      end
    end
  end
  local answered = if_fresh(function(answer, client)
    show(answer, client)
    return after and after()
  end)
  -- As while YAML is half typed. A message for each key would be worse than the window's bar.
  local failed = if_fresh(function(message)
    desk.answer = nil
    vim.tbl_map(painter.clear, desk.buffers)
    title('variant', message)
    return after and server.say(message, vim.log.levels.WARN)
  end)
  server.ask(desk.buffers.variant, 'uds/desk', {}, answered, failed)
end

--- Go to the next mark or, with -1, the previous one, and round at the end.
local function move(direction)
  local window = vim.api.nvim_get_current_win()
  local side, here = side_of(window) or 'variant', vim.fn.line('.')
  local stops = vim.iter(desk.answer[side].stops):map(function(line)
    return math.min(line + 1, vim.api.nvim_buf_line_count(desk.buffers[side]))
  end)
  stops = (direction < 0 and stops:rev() or stops):totable()
  local line = vim.iter(stops):find(function(one)
    return (one - here) * direction > 0
  end) or stops[1]
  if not line then
    return server.say(('No mark is left. %s.'):format(desk.answer.summary))
  end
  vim.api.nvim_set_current_win(desk.windows[side])
  vim.cmd(("normal! %dGzt3\25"):format(line)) -- Three lines down, so that the note above it shows.
  follow(desk.windows[side])
end

--- Take the marks, the keys and the bars away. The windows stay.
function M.close()
  local old = desk
  if not old then
    return
  end
  desk = nil
  old.timer:close()
  vim.api.nvim_del_augroup_by_name('uds.desk')
  for side, buffer in pairs(old.buffers) do
    painter.clear(buffer)
    if vim.api.nvim_win_is_valid(old.windows[side]) and vim.api.nvim_win_get_buf(old.windows[side]) == buffer then
      vim.api.nvim_win_call(old.windows[side], function()
        vim.cmd('setlocal winbar< cursorline<')
      end)
    end
  end
  for _, restore in ipairs(old.restore) do
    restore()
  end
end

local function map(buffer, key, direction)
  local before = vim.api.nvim_buf_call(buffer, function()
    return vim.fn.maparg(key, 'n', false, true)
  end)
  vim.keymap.set('n', key, function()
    refresh(function()
      move(direction)
    end)
  end, { buffer = buffer, desc = 'Go to another mark of the translator’s desk' })
  table.insert(desk.restore, function()
    if vim.api.nvim_buf_is_loaded(buffer) then
      vim.api.nvim_buf_call(buffer, function()
        vim.cmd('silent! nunmap <buffer> ' .. key)
        return before.buffer == 1 and vim.fn.mapset(before)
      end)
    end
  end)
end

local function listen()
  local group = vim.api.nvim_create_augroup('uds.desk', {})
  local function on(events, run)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      callback = function()
        run()
      end,
    })
  end
  local function soon()
    desk.timer:start(SETTLE_MS, 0, vim.schedule_wrap(refresh))
  end
  local own = desk
  for _, buffer in pairs(desk.buffers) do
    local function edited()
      return desk ~= own or soon() and nil -- True detaches.
    end
    vim.api.nvim_buf_attach(buffer, false, { on_lines = edited, on_reload = edited })
  end
  on({ 'BufReadPost', 'FocusGained', 'TabEnter' }, soon) -- There may be a new commit.
  on({ 'CursorMoved', 'CursorMovedI' }, function()
    follow(vim.api.nvim_get_current_win())
  end)
  on('WinScrolled', function() -- The mouse may scroll either window. One that is where we put it does not lead.
    for side, window in pairs(desk.windows) do
      if vim.v.event[tostring(window)] and vim.fn.line('w0', window) ~= desk.tops[side] then
        desk.tops[side] = nil
        return follow(window)
      end
    end
  end)
  on({ 'WinClosed', 'BufWinEnter' }, vim.schedule_wrap(function()
    return desk and not is_whole() and M.close()
  end))
end

function M.open(buffer)
  buffer = buffer == 0 and vim.api.nvim_get_current_buf() or buffer
  server.ask(buffer, 'uds/desk', {}, function(answer, client)
    local old = desk and is_whole() and desk.windows
    M.close()
    local canonical = vim.fn.bufadd(vim.fn.fnamemodify(vim.uri_to_fname(answer.canonical.uri), ':.'))
    local windows = old
    if not old then
      vim.cmd('tab split')
      local split = vim.o.columns < NARROW_COLUMNS and 'above' or 'left'
      windows = { variant = vim.api.nvim_get_current_win() }
      windows.canonical = vim.api.nvim_open_win(0, false, { split = split })
    end
    local buffers = { canonical = canonical, variant = buffer }
    desk = { windows = windows, buffers = buffers, restore = {}, tops = {}, timer = vim.uv.new_timer() }
    for _, side in ipairs({ 'canonical', 'variant' }) do
      vim.api.nvim_set_current_win(windows[side])
      vim.cmd('hide buffer ' .. buffers[side])
      vim.cmd('setlocal buflisted cursorline')
      for key, direction in pairs(KEYS) do
        map(buffers[side], key, direction)
      end
    end
    listen()
    show(answer, client)
    vim.cmd('normal! G') -- The next mark from the end is the first.
    if #answer.variant.bands > 0 then
      move(1)
    else
      vim.cmd('normal! gg')
    end
  end)
end

--- Enter in the quickfix list, whose buffer serves other lists too. A drifted file goes on to the desk.
function M.enter()
  local item = vim.fn.getqflist({ idx = vim.fn.line('.'), items = 0 }).items[1]
  vim.cmd('normal! \r')
  if not (item and item.user_data == 'uds.desk') then
    return
  elseif #vim.lsp.get_clients({ bufnr = item.bufnr, name = 'uds_lsp' }) > 0 then
    return M.open(item.bufnr)
  end
  vim.api.nvim_create_autocmd('LspAttach', {
    buffer = item.bufnr,
    callback = function(event)
      local is_ours = vim.lsp.get_client_by_id(event.data.client_id).name == 'uds_lsp'
      if is_ours then
        M.open(item.bufnr)
      end
      return is_ours -- True removes this.
    end,
  })
end

--- Take a step: `insert` or `done` for the file, `translated` or `delete` for the section under the cursor.
local function take(name)
  local side, line = side_of(vim.api.nvim_get_current_win()) or 'variant', vim.fn.line('.')
  line = side == 'variant' and line - 1 or desk.answer.canonical.facing[line]
  local band = vim.iter(desk.answer.variant.bands):rfind(function(one)
    local is_here = one.first <= line and (line <= one.last or vim.fn.getline('.') == '' and line == one.last + 1)
    return is_here and type(one.step) == 'table' and one.step.step == name
  end)
  if not band and (name == 'translated' or name == 'delete') then
    return server.say(('Nothing was changed. Go to a section whose note says :UdsDesk %s.'):format(name))
  end
  local arguments = { desk.answer.variant.uri, name, band and band.step.section or '' }
  local params = { command = 'uds.deskStep', arguments = arguments }
  server.ask(desk.buffers.variant, 'workspace/executeCommand', params, function()
    refresh()
  end)
end

M.WORDS = { 'insert', 'translated', 'delete', 'done', 'why', 'close' }

--- `:UdsDesk`, with one of the words or none.
function M.command(word)
  if word == '' then
    M.open(side_of(vim.api.nvim_get_current_win()) and desk.buffers.variant or 0)
  elseif not vim.list_contains(M.WORDS, word) then
    server.say(('No such step. Use one of: %s.'):format(table.concat(M.WORDS, ', ')), vim.log.levels.WARN)
  elseif not desk or not vim.list_contains(vim.tbl_values(desk.buffers), vim.api.nvim_get_current_buf()) then
    server.say('This file is not at the desk. Run :UdsDesk in a translation first.', vim.log.levels.WARN)
  elseif word == 'close' then
    M.close()
  else
    refresh(function()
      return word == 'why' and (server.say(desk.answer.explanation) or true) or take(word)
    end)
  end
end

return M
