<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by inlay -->
<TextureAtlas imagePath="paged-0.png" width="20" height="18">
  <SubTexture name="apple" x="0" y="11" width="6" height="6" pivotX="0" pivotY="0.000001"/>
  <SubTexture name="hero/hit_1" x="11" y="9" width="8" height="9" frameX="-1" frameY="-1" frameWidth="10" frameHeight="10" pivotX="5" pivotY="10"/>
  <SubTexture name="hero/hit_2" x="11" y="0" width="9" height="8" frameX="-1" frameY="-2" frameWidth="10" frameHeight="10" pivotX="5" pivotY="10"/>
  <SubTexture name="hero/hit_3" x="0" y="0" width="10" height="10" pivotX="5" pivotY="10"/>
</TextureAtlas>
