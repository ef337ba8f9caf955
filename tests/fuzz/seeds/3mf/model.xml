<model unit="inch"><resources>
<basematerials id="1"><base displaycolor="#FF000080"/></basematerials><colorgroup id="2"><color color="#00FF00"/></colorgroup>
<texture2d id="6" path="/a.png"/><texture2dgroup id="7" texid="6"><tex2coord u="0" v="1"/></texture2dgroup>
<multiproperties id="3" pids="1 2"><multi pindices="0 0"/></multiproperties>
<object id="4" pid="1" pindex="0"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2" pid="3" p1="0" p2="0" p3="0"/><triangle v1="2" v2="1" v3="0"/></triangles></mesh></object>
<object id="5"><components><component objectid="4" transform="1 0 0 0 1 0 0 0 1 1 2 3"/></components></object>
</resources><build><item objectid="5"/></build></model>
