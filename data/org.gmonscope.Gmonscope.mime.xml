<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gmon">
    <comment>gprof profile</comment>
    <comment xml:lang="de">gprof-Profil</comment>
    <generic-icon name="org.gmonscope.Gmonscope"/>
    <magic priority="60">
      <!-- Tagged files, then those of LD_PROFILE, each in both byte orders. -->
      <match type="string" offset="0" value="gmon">
        <match type="little32" offset="4" value="1"/>
        <match type="big32" offset="4" value="1"/>
        <match type="little32" offset="4" value="0x1ffff"/>
        <match type="big32" offset="4" value="0x1ffff"/>
      </match>
    </magic>
    <magic priority="30">
      <!-- 4.4BSD files, with pointers of 4 and of 8 bytes. -->
      <match type="little32" offset="12" value="0x51879"/>
      <match type="big32" offset="12" value="0x51879"/>
      <match type="little32" offset="20" value="0x51879"/>
      <match type="big32" offset="20" value="0x51879"/>
    </magic>
    <glob pattern="gmon.out"/>
    <glob pattern="gmon.sum"/>
    <glob pattern="*.gmon"/>
    <glob pattern="gmon[0-9]*.out" weight="60"/>
    <!-- Heavier than the pattern of manual pages, which also end in a digit. -->
    <glob pattern="gmon.out.[0-9]*" weight="60"/>
  </mime-type>
  <mime-type type="application/x-gmonscope">
    <comment>Gmonscope archive</comment>
    <comment xml:lang="de">Gmonscope-Archiv</comment>
    <sub-class-of type="application/zip"/>
    <generic-icon name="org.gmonscope.Gmonscope"/>
    <magic priority="70">
      <match type="string" offset="0" value="PK\003\004">
        <match type="string" offset="30" value="gmonscope.json"/>
      </match>
    </magic>
    <glob pattern="*.gmonscope"/>
  </mime-type>
  <mime-type type="application/x-gmonscope-recording">
    <comment>Gmonscope recording</comment>
    <comment xml:lang="de">Gmonscope-Aufzeichnung</comment>
    <generic-icon name="org.gmonscope.Gmonscope"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x89GMSREC\n"/>
    </magic>
    <glob pattern="*.gmsrec"/>
  </mime-type>
  <mime-type type="application/x-perf-data">
    <comment>perf profile</comment>
    <comment xml:lang="de">perf-Profil</comment>
    <generic-icon name="org.gmonscope.Gmonscope"/>
    <magic priority="60">
      <!-- In both byte orders. -->
      <match type="string" offset="0" value="PERFILE2"/>
      <match type="string" offset="0" value="2ELIFREP"/>
    </magic>
    <glob pattern="perf.data"/>
    <glob pattern="perf.data.*" weight="60"/>
  </mime-type>
  <mime-type type="text/x-folded-stacks">
    <comment>folded call stacks</comment>
    <comment xml:lang="de">gefaltete Aufrufstapel</comment>
    <sub-class-of type="text/plain"/>
    <generic-icon name="org.gmonscope.Gmonscope"/>
    <glob pattern="*.folded"/>
  </mime-type>
</mime-info>
