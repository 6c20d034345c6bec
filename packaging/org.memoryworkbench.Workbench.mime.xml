<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-memory-workbench">
    <comment>Memory Workbench memory</comment>
    <icon name="org.memoryworkbench.Workbench"/>
    <sub-class-of type="application/vnd.sqlite3"/>
    <glob pattern="*.memory"/>
    <magic priority="80">
      <match type="string" offset="68" value="MWBM"/>
    </magic>
  </mime-type>
</mime-info>
