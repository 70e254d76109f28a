<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by inlay -->
<TextureAtlas imagePath="paged-1.png" width="18" height="14">
  <SubTexture name="panel" x="6" y="0" width="12" height="7"/>
  <SubTexture name="rock" x="0" y="0" width="5" height="14"/>
</TextureAtlas>
