<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vmon-capture">
    <comment>VProf profile</comment>
    <generic-icon name="org.vprof.VProf"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x89VMON\r\n\x1a"/>
      <match type="string" offset="0" value="\x89FLOW\r\n\x1a"/>
    </magic>
    <glob pattern="vmon.out" weight="60"/>
    <glob pattern="vmon.out.*" weight="60"/>
  </mime-type>
</mime-info>
