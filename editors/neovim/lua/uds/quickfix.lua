-- Answers that are lists of files.
local server = require('uds.server')
local M = {}

-- JSON's null is nil or vim.NIL, depending on the version of Neovim.
local function present(value)
  return value ~= vim.NIL and value or nil
end

local function open(title, items)
  vim.fn.setqflist({}, ' ', { title = title, items = items })
  vim.cmd('botright copen')
end

local function describe(node)
  local words = { node.hops .. (node.hops == 1 and ' hop:' or ' hops:'), node.from, node.wording, node.id }
  if node.stub then
    table.insert(words, '(no such document)')
  elseif not vim.endswith(node.id, node.title) then
    table.insert(words, '· ' .. node.title)
  end
  return table.concat(words, ' ')
end

--- What a change to `target`, or to what is under the cursor, may affect. Nearest first.
function M.impact(buffer, target, hops)
  server.ask(buffer, 'uds/impact', { target = target, maxHops = hops, locations = true }, function(result, client)
    if #result.nodes == 0 then
      return server.say('Nothing is linked to ' .. result.nodeId .. '. ' .. table.concat(result.notes or {}, ' '))
    end
    local items = vim.tbl_map(function(node)
      local location = present(node.location)
      local item = location and vim.lsp.util.locations_to_items({ location }, client.offset_encoding)[1] or {}
      return { filename = item.filename, lnum = item.lnum, col = item.col, text = describe(node) }
    end, result.nodes)
    open('Impact of ' .. result.nodeId, items)
  end)
end

--- What still rests on the decision at `uri`, if that is superseded. The cursor stays where it is.
function M.dependants(buffer, uri)
  server.ask(buffer, 'uds/dependants', { textDocument = { uri = uri } }, function(found, client)
    local items = vim.tbl_map(function(one)
      local item = vim.lsp.util.locations_to_items({ one.location }, client.offset_encoding)[1]
      return { filename = item.filename, lnum = item.lnum, col = item.col, text = one.message }
    end, present(found) or {})
    if #items > 0 then
      local window = vim.api.nvim_get_current_win()
      open('Dependants of ' .. vim.fs.basename(vim.uri_to_fname(uri)), items)
      vim.api.nvim_set_current_win(window)
    end
  end)
end

--- Each drifted variant, then the canonical file of each missing one.
function M.translations(buffer, wanted)
  server.ask(buffer, 'uds/coverage', {}, function(projects)
    local drifted, missing, seen = {}, {}, false
    for _, project in ipairs(projects) do
      local root = vim.uri_to_fname(project.root)
      for _, file in ipairs(project.files) do
        for locale, variant in vim.spairs(file.variants) do
          if wanted == '' or wanted:lower() == locale:lower() then
            seen = true
            if variant.state == 'drifted' then
              local why = (' drifted: %d to do. %s'):format(variant.toDo, variant.reason)
              local text = locale .. (variant.awaitsReview and ' awaits review' or why)
              local path = vim.fs.joinpath(root, variant.path)
              table.insert(drifted, { filename = path, lnum = 1, text = text, user_data = 'uds.desk' })
            elseif variant.state == 'missing' then
              local text = locale .. ' missing'
              table.insert(missing, { filename = vim.fs.joinpath(root, file.path), lnum = 1, text = text })
            end
          end
        end
      end
    end
    if #drifted + #missing > 0 then
      open('Translations', vim.list_extend(drifted, missing))
      vim.keymap.set('n', '<CR>', require('uds.desk').enter, { buffer = true, desc = 'Open, a translation at the desk' })
    else
      server.say(seen and 'Every translation is current.' or 'There are no such translations.')
    end
  end)
end

return M
