-- Draws one side of the desk, as the server has laid it out.
local M = {}
local namespace = vim.api.nvim_create_namespace('uds.desk')

local GROUPS = {
  missing = { 'UdsMissing', 'DiagnosticError' },
  untranslated = { 'UdsUntranslated', 'DiagnosticInfo' },
  changed = { 'UdsChanged', 'DiagnosticWarn' },
  differs = { 'UdsDiffers', 'DiagnosticWarn' },
  removed = { 'UdsRemoved', 'DiagnosticError' },
  review = { 'UdsReview', 'Comment' },
  edited = { 'UdsEdited', 'DiagnosticOk' },
}
local WORDS = {
  added = { 'UdsAddedWords', 'DiffAdd' },
  deleted = { 'UdsDeletedWords', 'DiagnosticDeprecated' },
  differs = { 'UdsDifferentWords', 'DiffText' },
}

function M.clear(buffer)
  if vim.api.nvim_buf_is_valid(buffer) then
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
end

local function mark(buffer, line, column, options)
  -- The protocol counts an empty line after the last line end, which a buffer does not have.
  vim.api.nvim_buf_set_extmark(buffer, namespace, line, column, vim.tbl_extend('keep', options, { strict = false }))
end

local function paint_band(buffer, band)
  local group, count = GROUPS[band.state][1], vim.api.nvim_buf_line_count(buffer)
  local note = { { (band.gap and '╌╌ ' or '▸ ') .. band.note, group } }
  if type(band.step) == 'table' then
    table.insert(note, { '  :UdsDesk ' .. band.step.step, 'Comment' })
  end
  mark(buffer, math.min(band.first, count - 1), 0, { virt_lines = { note }, virt_lines_above = band.first < count })
  if not band.gap then
    mark(buffer, band.first, 0, { end_row = band.last, sign_text = '▌', sign_hl_group = group, priority = 5 })
  end
end

local function paint_words(buffer, words, encoding)
  local function column(position)
    local line = vim.api.nvim_buf_get_lines(buffer, position.line, position.line + 1, false)[1] or ''
    return vim.str_byteindex(line, encoding, position.character, false)
  end
  local group, from, to = WORDS[words.kind][1], words.location.range.start, words.location.range['end']
  if words.kind ~= 'deleted' then
    return mark(buffer, from.line, column(from), { end_row = to.line, end_col = column(to), hl_group = group })
  end
  local lines = vim.split(words.text, '\n')
  if #lines == 1 then
    local text = { { words.text, { 'Removed', group } }, { ' ' } }
    return mark(buffer, from.line, column(from), { virt_text = text, virt_text_pos = 'inline' })
  end
  local rows = vim.tbl_map(function(line)
    return { { line, { 'Removed', group } } }
  end, lines)
  mark(buffer, from.line, 0, { virt_lines = rows, virt_lines_above = column(from) == 0 })
end

function M.paint(buffer, sheet, encoding)
  for _, groups in ipairs({ GROUPS, WORDS }) do
    for _, names in pairs(groups) do
      vim.api.nvim_set_hl(0, names[1], { link = names[2], default = true })
    end
  end
  M.clear(buffer)
  for _, band in ipairs(sheet.bands) do
    paint_band(buffer, band)
  end
  for _, words in ipairs(sheet.words) do
    paint_words(buffer, words, encoding)
  end
end

return M
