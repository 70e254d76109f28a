<TextureAtlas imagePath="a.png">
<!-- it's <b> & "more -->
<SubTexture name="R&B <0000" x="2" y="4" width="6" height="4" frameX="2" frameY="-1" frameWidth="3" frameHeight="4" pivotX="1" pivotY="2" flipX="true"/>
<SubTexture name='R&amp;B &#60;0001' x="9" y="4" width="6" height="4" rotated="true" flipY="true"/>
<sprite n="a" x="2" y="4" w="6" h="4" r="y" oX="1" oY="2" oW="8" oH="10" pX="0.5" pY="1"/>
</TextureAtlas>
