<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by inlay -->
<tileset version="1.8" name="tiles" tilewidth="4" tileheight="4" spacing="1" margin="0" tilecount="4" columns="2">
 <image source="tiles.png" width="9" height="9"/>
 <tile id="3">
  <properties><property name="name" value="dirt"/></properties>
 </tile>
 <tile id="1">
  <properties><property name="name" value="sand"/></properties>
 </tile>
 <tile id="2">
  <properties><property name="name" value="water"/></properties>
 </tile>
</tileset>
