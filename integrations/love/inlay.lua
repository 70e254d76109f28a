-- Draws the sprites of an atlas in the `love` format, meshes and rectangles alike.
local inlay = {}

local function newMesh(sprite, page)
  local flat, vertices = sprite.vertices, {}
  for i = 1, #flat, 4 do
    vertices[#vertices + 1] = {flat[i], flat[i + 1], flat[i + 2] / page.w, flat[i + 3] / page.h}
  end
  local mesh = love.graphics.newMesh(vertices, "triangles", "static")
  mesh:setVertexMap(sprite.triangles)
  mesh:setTexture(page.texture)
  return mesh
end

--- Loads the atlas's file and the pages beside it.
function inlay.load(path)
  local atlas = assert(love.filesystem.load(path))()
  for _, page in ipairs(atlas.pages) do
    page.texture = love.graphics.newImage((path:match("^.*/") or "") .. page.image, {mipmaps = page.mipmaps})
    if page.filter then page.texture:setFilter(page.filter) end
  end
  return atlas
end

local function drawSprite(s, page, x, y, angle, sx, sy)
  if s.triangles then
    s.mesh = s.mesh or newMesh(s, page)
    love.graphics.draw(s.mesh, x, y, angle, sx, sy, s.pivotX, s.pivotY)
    return
  end
  if s.rotated then
    angle, sx, sy = angle - math.pi / 2, sy, sx
  end
  s.quad = s.quad or love.graphics.newQuad(s.x, s.y, s.w, s.h, page.w, page.h)
  love.graphics.draw(page.texture, s.quad, x, y, angle, sx, sy, s.ox, s.oy)
end

--- Puts the sprite's pivot at x, y, and turns and scales about it.
function inlay.draw(atlas, name, x, y, angle, sx, sy)
  local s = atlas.sprites[name] or error("the atlas has no sprite " .. tostring(name), 2)
  local page = atlas.pages[s.page]
  local mode, alphaMode = love.graphics.getBlendMode()
  if page.premultiplied then love.graphics.setBlendMode(mode, "premultiplied") end
  drawSprite(s, page, x, y, angle or 0, sx or 1, sy or sx or 1)
  if page.premultiplied then love.graphics.setBlendMode(mode, alphaMode) end
end

return inlay
