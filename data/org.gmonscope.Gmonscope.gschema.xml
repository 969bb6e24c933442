<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="gmonscope">
  <schema id="org.gmonscope.Gmonscope" path="/org/gmonscope/Gmonscope/">
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>Width and height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="pane-shares" type="a{sv}">
      <default>{}</default>
      <summary>Sizes of the panes</summary>
      <description>For each divider that was moved, the share of the room that lies before it.</description>
    </key>
    <key name="auto-reload" type="b">
      <default>true</default>
      <summary>Whether to reload a profile when its files change</summary>
    </key>
    <key name="recent-profiles" type="a(sxas)">
      <default>[]</default>
      <summary>Profiles opened lately</summary>
      <description>Newest first: the program’s name, when it was opened in seconds since 1970, and the paths that were given, as URIs.</description>
    </key>
    <key name="executables" type="a(ss)">
      <default>[]</default>
      <summary>The executable that belongs to each folder of profiles</summary>
      <description>Newest first: the folder and the executable, as URIs.</description>
    </key>
    <key name="source-maps" type="as">
      <default>[]</default>
      <summary>Where sources were found</summary>
      <description>Each entry is OLD=NEW: a folder recorded in the debug information, and where its files are on this machine.</description>
    </key>
    <key name="code-rules" type="as">
      <default>[]</default>
      <summary>What was moved to or from My Code</summary>
      <description>Each entry is + for own code or - for a library, and then a folder, a source file or a module’s name.</description>
    </key>
    <key name="editor-command" type="s">
      <default>""</default>
      <summary>The command that opens a source line in an editor</summary>
      <description>When this is empty, the desktop’s default application opens the file.</description>
    </key>
    <key name="record-command" type="(sss)">
      <default>("", "", "")</default>
      <summary>What was last recorded</summary>
      <description>The command, its MPI launcher, and the folder that it ran in, as a URI.</description>
    </key>
    <key name="table-columns" type="a{sv}">
      <default>{}</default>
      <summary>The columns of each table</summary>
    </key>
    <key name="show-timeline" type="b">
      <default>true</default>
      <summary>Whether the timeline is open</summary>
    </key>
    <key name="show-inlined" type="b">
      <default>false</default>
      <summary>Whether inlined functions get rows of their own</summary>
    </key>
  </schema>
</schemalist>
