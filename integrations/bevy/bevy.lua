-- An inlay exporter for Bevy: inlay pack sprites --format bevy.lua
-- It writes a Rust module of plain numbers, since Bevy's own types change between releases.

local TYPES = [=[
// Written by inlay.
#![allow(dead_code)]

pub struct Page {
    pub image: &'static str,
    pub size: [u32; 2],
    /// "nearest" or "linear", if it was packed with --filter.
    pub filter: Option<&'static str>,
    /// For a TextureAtlasLayout: each frame's least x and y, then its greatest.
    pub rects: &'static [[u32; 4]],
}

pub struct Frame {
    pub name: &'static str,
    pub page: usize,
    /// In its page's rects.
    pub index: usize,
    /// From the centre of the rectangle, y up, in units of its size. It also makes up for trimming.
    pub anchor: [f32; 2],
    /// A nine-slice's left, top, right and bottom.
    pub border: Option<[f32; 4]>,
    /// In pixels from the anchor, y up.
    pub points: &'static [(&'static str, [f32; 2])],
    /// Likewise: the least x and y, then the greatest.
    pub boxes: &'static [(&'static str, [f32; 4])],
}

pub struct Animation {
    pub name: &'static str,
    /// Each frame, with its time in seconds.
    pub steps: &'static [(&'static Frame, f32)],
    pub looping: bool,
}
]=]

local function float(number)
  local text = inlay.number(number)
  return text:find(".", 1, true) and text or text .. ".0"
end

local function list(items, write)
  local texts = {}
  for i, item in ipairs(items) do
    texts[i] = write(item, i)
  end
  return "[" .. table.concat(texts, ", ") .. "]"
end

local function floats(...)
  return list({ ... }, float)
end

local function frame_value(frame, index)
  local pivot = frame.pivot or { x = frame.source.w / 2, y = frame.source.h / 2 }
  local trim, slice = frame.trim, frame.slice
  local anchor = floats((pivot.x - trim.x) / trim.w - 0.5, 0.5 - (pivot.y - trim.y) / trim.h)
  local border = slice and "Some(" .. floats(slice.left, slice.top, slice.right, slice.bottom) .. ")" or "None"
  local points = list(frame.points, function(point)
    return ("(%s, %s)"):format(inlay.rust(point.name), floats(point.x - pivot.x, pivot.y - point.y))
  end)
  local boxes = list(frame.boxes, function(box)
    local left, top = box.x - pivot.x, pivot.y - box.y
    return ("(%s, %s)"):format(inlay.rust(box.name), floats(left, top - box.h, left + box.w, top))
  end)
  return ("Frame { name: %s, page: %d, index: %d, anchor: %s, border: %s, points: &%s, boxes: &%s }"):format(
    inlay.rust(frame.name), frame.page - 1, index - 1, anchor, border, points, boxes)
end

local function page_value(page)
  local rects = list(page.frames, function(frame)
    return ("[%d, %d, %d, %d]"):format(frame.x, frame.y, frame.x + frame.w, frame.y + frame.h)
  end)
  local filter = page.filter and "Some(" .. inlay.rust(page.filter) .. ")" or "None"
  return ("Page { image: %s, size: [%d, %d], filter: %s, rects: &%s }"):format(
    inlay.rust(page.image), page.w, page.h, filter, rects)
end

local function write(atlas)
  local lines = { TYPES }
  local function add(text, ...)
    lines[#lines + 1] = text:format(...)
  end

  add("pub static PAGES: &[Page] = &%s;\n", list(atlas.pages, page_value))

  local names = inlay.constants(atlas.frames)
  for _, page in ipairs(atlas.pages) do
    for index, frame in ipairs(page.frames) do
      add("pub static SPRITE_%s: Frame = %s;", names[frame.index], frame_value(frame, index))
    end
  end
  add("\npub static FRAMES: &[&Frame] = &%s;\n", list(names, function(name) return "&SPRITE_" .. name end))

  for i, name in ipairs(inlay.constants(atlas.animations)) do
    local animation = atlas.animations[i]
    local steps = list(animation.steps, function(step)
      return ("(&SPRITE_%s, %s)"):format(names[step.frame.index], float(step.duration / 1000))
    end)
    add("pub static ANIMATION_%s: Animation = Animation { name: %s, steps: &%s, looping: %s };",
      name, inlay.rust(animation.name), steps, animation.loop)
  end
  return table.concat(lines, "\n") .. "\n"
end

return {
  extension = ".rs",
  trim = true,
  pages = true,
  alpha = "straight",
  premultiplied = false,
  filter = true,
  color_png = true, -- after 0.19, Bevy loads grey as the red channel alone
  -- Add "dds", "webp" or "jpg" if the game turns on that feature of Bevy.
  textures = { "png", "ktx2/rgba8", "ktx2/bc3", "ktx2/bc7", "ktx2/astc-4x4", "ktx2/astc-5x5", "ktx2/astc-6x6", "ktx2/astc-8x8" },
  write = write,
}
