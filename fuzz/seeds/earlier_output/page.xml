<!-- Written by inlay -->
<TextureAtlas>
 <SubTexture name="a" x="0" y="7" width="1" height="1"/>
 <SubTexture name="b[1]" x="0" y="0" width="3" height="6" rotated="true"/>
</TextureAtlas>
