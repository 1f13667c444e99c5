-- What the changes affect, and the specs without code or tests, in a quickfix list that keeps itself current.
local server = require('uds.server')
local M = {}

-- By the id of a quickfix list: how to ask for it again, the client that is being asked, and what
-- `changes` was when it last did.
local followed = {}
local changes = 0

local function text_of(row, detailed)
  local first = not detailed and row.rows[1]
  local reason = row.reason .. (first and first.kind == 'evidence' and '; ' .. first.label or '')
  return row.label .. (row.title ~= '' and ' · ' .. row.title or '') .. (reason ~= '' and ' (' .. reason .. ')' or '')
end

local function items_of(lists, detailed)
  local items = {}
  local function add(root, rows, indent)
    for _, row in ipairs(rows) do
      local item = { text = indent .. text_of(row, detailed) }
      if type(row.path) == 'string' then
        -- `module` stands in for the path, which would push the text off the screen.
        item.filename, item.module, item.lnum = vim.fs.joinpath(root, row.path), vim.fs.basename(row.path), row.line
      end
      table.insert(items, item)
      if detailed then
        add(root, row.rows, '└ ')
      end
    end
  end
  for _, list in ipairs(lists) do
    local root = vim.uri_to_fname(list.root)
    table.insert(items, { text = (#lists > 1 and vim.fs.basename(root) .. ': ' or '') .. list.summary })
    for _, section in ipairs(list.sections) do
      table.insert(items, { text = ('%s (%d)'):format(section.label, #section.rows) })
      add(root, section.rows, '')
    end
    for _, note in ipairs(list.notes) do
      table.insert(items, { text = note })
    end
  end
  return #lists > 0 and items or { { text = 'This file is in no project.' } }
end

--- Ask again for the list on the screen, if something has changed since it was filled.
local function catch_up()
  local shown = vim.fn.getqflist({ id = 0, winid = 0 })
  local list = followed[shown.id]
  local is_busy = list and list.asking and not list.asking:is_stopped()
  if not list or list.changes == changes or is_busy or shown.winid == 0 then
    return
  end
  list.changes = changes
  list.asking = list.ask(function(items)
    list.asking = false
    if items and not vim.deep_equal(items, list.items) then
      list.items = items
      local at = vim.fn.getqflist({ id = shown.id, idx = 0 }).idx
      vim.fn.setqflist({}, 'r', { id = shown.id, items = items, idx = math.min(at, #items) })
    end
    catch_up()
  end)
end

local function follow(title, method, params, detailed)
  -- Any client will do where the buffer has none, as in the quickfix window itself.
  local client = vim.lsp.get_clients({ bufnr = 0, name = 'uds_lsp' })[1] or vim.lsp.get_clients({ name = 'uds_lsp' })[1]
  if not client then
    return server.say('The server is not running. Open a file of the project first.', vim.log.levels.WARN)
  end
  local function ask(on_items)
    -- After a restart, another client has the same root.
    local current = vim.iter(vim.lsp.get_clients({ name = 'uds_lsp' })):find(function(one)
      return one.root_dir == client.root_dir and not one:is_stopped()
    end)
    local is_sent = current
      and current:request(method, params, function(failure, lists)
        if failure then
          server.say(failure.message, vim.log.levels.WARN)
        end
        on_items(not failure and items_of(lists, detailed) or nil)
      end)
    return is_sent and current
  end
  local asked_at = changes
  ask(function(items)
    if items then
      vim.fn.setqflist({}, ' ', { title = title, items = items })
      followed[vim.fn.getqflist({ id = 0 }).id] = { ask = ask, items = items, changes = asked_at }
      vim.cmd('botright copen')
      catch_up()
    end
  end)
end

local group = vim.api.nvim_create_augroup('uds.worklist', {})
local function changed()
  changes = changes + 1
  catch_up()
end
vim.api.nvim_create_autocmd('User', { group = group, pattern = 'UdsChanged', callback = changed })
-- The server tells of the files that it reads, but a spec may name any file.
vim.api.nvim_create_autocmd('BufWritePost', {
  group = group,
  callback = function(event)
    if #vim.lsp.get_clients({ bufnr = event.buf, name = 'uds_lsp' }) == 0 then
      changed()
    end
  end,
})
vim.api.nvim_create_autocmd({ 'BufWinEnter', 'TabEnter' }, { group = group, callback = vim.schedule_wrap(catch_up) })

function M.changes(ref, detailed)
  ref = ref ~= '' and ref or 'HEAD'
  follow('Affected by the changes since ' .. ref, 'uds/changes', { since = ref }, detailed)
end

function M.gaps(detailed)
  follow('Specs without code or tests', 'uds/gaps', vim.empty_dict(), detailed)
end

return M
