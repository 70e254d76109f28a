<?xml version="1.0" encoding="UTF-8"?>
<!-- mine -->
<tileset version="1.8" tiledversion="1.8.2" name="atlas" tilewidth="8" tileheight="8" tilecount="9" columns="3">
 <image source="atlas.png" width="24" height="24"/>
 <tile id="0" type="wall">
  <properties>
   <property name="name" value="ui/panel"/>
   <property name="note">two
lines</property>
   <property name="written_by_inlay" value="data;1=outline;2=hand;animation;"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" name="outline" x="0" y="0"><polygon points="0,0 1,1 0,1"/></object>
   <object id="2" name="hand" x="1" y="1"><point/></object>
   <object id="3" x="1" y="1" width="2" height="2"><ellipse/></object>
  </objectgroup>
  <animation><frame tileid="5" duration="100"/></animation>
 </tile>
 <tile id="5" probability="0.5"/>
 <wangsets>
  <wangset name="ground" type="corner" tile="0"><wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/></wangset>
 </wangsets>
</tileset>
