"""LÖVE, with the recipe's code or inlay.lua."""

import json
import posixpath
import shutil
from pathlib import Path

import scene
from desktop import run
from program import ROOT
from views import saved_pictures

CONF = """
function love.conf(t)
  t.modules.audio, t.modules.sound, t.modules.joystick = false, false, false
  t.modules.window, t.modules.graphics = SCREEN, SCREEN
end
function love.errorhandler(message) print(message) os.exit(1) end
"""
START = """
local inlay, newImage = require("inlay"), love.graphics.newImage

local function byHelper(folder, file)
  local atlas = inlay.load(folder .. file)
  return function(...) inlay.draw(atlas, ...) end
end

-- The recipe takes the atlas to be at the top of the game.
local function byRecipe(folder, file)
  local function require() return love.filesystem.load(folder .. file)() end
  love.graphics.newImage = function(image, ...) return newImage(folder .. image, ...) end
  RECIPE
  love.graphics.newImage = newImage
  return drawSprite
end

local function picture(number, draw, size, background, items)
  local canvas = love.graphics.newCanvas(unpack(size))
  love.graphics.setBlendMode("alpha")
  canvas:renderTo(function()
    love.graphics.clear(love.math.colorFromBytes(background))
    for _, item in ipairs(items) do draw(item[1], item[2], item[3], math.rad(item[4]), item[5], item[6]) end
  end)
  local out = assert(io.open("drawn-" .. number .. ".png", "wb"))
  out:write(canvas:newImageData():encode("png"):getString())
  out:close()
end
"""


def love(code, screen=True):
    shutil.copy(ROOT / "integrations/love/inlay.lua", ".")
    Path("conf.lua").write_text(CONF.replace("SCREEN", json.dumps(screen)))
    Path("main.lua").write_text(f"{code}\nos.exit(0)\n", encoding="utf-8")
    return run("love", ".", screen=screen)


def draw(views):
    code = START.replace("RECIPE", scene.recipe("love", "lua"))
    for number, view in enumerate(views.values()):
        folder, name = posixpath.split(view.atlas)
        opened = (
            f'{"byHelper" if view.by_helper else "byRecipe"}("{posixpath.join(folder, "")}", "{name}.lua")'
        )
        tables = (
            json.dumps([view.size, view.background, view.items])[1:-1].replace("[", "{").replace("]", "}")
        )
        code += f"picture({number}, {opened}, {tables})\n"
    love(code)
    return saved_pictures(views)
